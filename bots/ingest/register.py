"""Knowing a document again, so that it is never posted twice.

A document has two marks. Its *fingerprint* is all that it says, and survives a moved file. Its *slot* is its
permanent id, or else its id within a file of that name, and survives a mended typo. A new fingerprint in a known
slot is a correction if the texts are alike; if not, it is another document, and gets another key.
"""

import os
import sqlite3
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from shared.database import get_meta, set_meta
from shared.digest import digest
from shared.documents import Document
from shared.pulse import new_key
from shared.text.unicode import valid_unicode

SCHEMA = """
    CREATE TABLE files (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE NOT NULL, is_gone INTEGER);
    CREATE TABLE documents (
        key TEXT NOT NULL UNIQUE,
        fingerprint INTEGER NOT NULL,
        slot TEXT NOT NULL,
        file INTEGER NOT NULL,    -- 0: any, since the slot is a permanent id or the file is gone
        origin INTEGER NOT NULL,  -- the file in which it was last seen
        reading INTEGER NOT NULL, -- and in which round
        done INTEGER,             -- the options under which all its pulses were posted
        removed INTEGER NOT NULL DEFAULT 0 -- 1: its pulses are to be deleted; 2: they are gone
    );
    CREATE INDEX documents_by_fingerprint ON documents (fingerprint);
    CREATE INDEX documents_by_slot ON documents (slot, file);
    CREATE INDEX documents_to_delete ON documents (removed) WHERE removed = 1;
"""
_ANY_FILE = 0


class Marks(NamedTuple):
    fingerprint: int
    slot: str
    file: int
    origin: int


class Known(NamedTuple):
    key: str
    done: int | None
    is_taken: bool  # by another document of this round
    is_removed: bool
    file: int
    origin: int

    def is_from_another_file(self, marks: Marks) -> bool:
        """One that was recovered from its posts has no origin, and is taken to be from the same."""
        return self.file != marks.file and self.origin != _ANY_FILE


class Register:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._execute = database.cursor().execute
        self._reading = int(get_meta(database, "reading") or 0) + 1
        set_meta(database, "reading", str(self._reading))
        self._has_recovered = get_meta(database, "recovered") is not None

    def release_moved_files(self) -> None:
        """Let a file of the same name take over the slots of one that is gone."""
        files = self._execute(
            "SELECT number, name FROM files WHERE is_gone IS NULL AND name != '-' AND name NOT LIKE '%://%'"
        )
        gone = [number for number, name in files.fetchall() if not Path(name).exists()]
        if gone:
            among = f"IN ({','.join(map(str, gone))})"
            self._execute(f"UPDATE documents SET file = {_ANY_FILE} WHERE file {among}")
            self._execute(f"UPDATE files SET is_gone = 1 WHERE number {among}")

    def file_number(self, name: str) -> int:
        name = valid_unicode(name)
        statement = (
            "INSERT INTO files (name) VALUES (?) ON CONFLICT DO UPDATE SET is_gone = NULL RETURNING number"
        )
        number: int = self._execute(statement, (name,)).fetchall()[0][0]
        return number

    def is_gone(self, file: int) -> bool:
        return not self._execute(
            "SELECT 1 FROM files WHERE number = ? AND is_gone IS NULL", (file,)
        ).fetchone()

    def with_fingerprint(self, marks: Marks) -> Known | None:
        return self._find("fingerprint = ?", marks.fingerprint)

    def in_slot(self, marks: Marks) -> Known | None:
        return self._find(
            "slot = ? AND file IN (?, ?) ORDER BY reading LIMIT 1", marks.slot, marks.file, _ANY_FILE
        )

    def recovered(self, marks: Marks, opening: str, date: str | None) -> Known | None:
        """A document that is known only from its first pulse, because the ledger was lost."""
        if not self._has_recovered:
            return None
        return self._find("fingerprint = ? ORDER BY key != ? LIMIT 1", _opening(opening, date), marks.slot)

    def recover(self, key: str, opening: str, date: str | None) -> None:
        row = (key, _opening(opening, date), key, _ANY_FILE)
        if self._execute("INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, 0, 0, NULL, 0)", row).rowcount:
            self._has_recovered = True
            set_meta(self._database, "recovered", "yes")

    def add(self, marks: Marks) -> str:
        """Give a new document its key: its slot, unless another document has that."""
        key = marks.slot
        statement = "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?, ?, NULL, 0)"
        while not self._execute(statement, (key, *marks, self._reading)).rowcount:
            key = new_key(f"{key} {marks.fingerprint}")
        return key

    def take(self, key: str, marks: Marks, done: int | None) -> None:
        self._execute(
            "UPDATE documents SET fingerprint = ?, slot = ?, file = ?, origin = ?, reading = ?, done = ? WHERE key = ?",
            (*marks, self._reading, done, key),
        )

    def finish(self, options_by_key: dict[str, int]) -> None:
        self._database.executemany("UPDATE documents SET done = ?2 WHERE key = ?1", options_by_key.items())

    def set_removed(self, origin: str | None, *, removed: bool) -> int:
        """Mark the documents from a file, folder or URL, or all with None. Returns how many."""
        condition = """(?1 IS NULL OR origin IN (
            SELECT number FROM files WHERE name = ?1 OR substr(name, 1, length(?2)) = ?2
        ))"""
        change = (
            "removed = max(removed, 1), done = NULL WHERE" if removed else "removed = 0 WHERE removed AND"
        )
        inside = origin and origin.rstrip(os.sep) + os.sep
        return self._execute(f"UPDATE documents SET {change} {condition}", (origin, inside)).rowcount

    def to_delete(self, at_most: int) -> list[str]:
        return [
            key for (key,) in self._execute("SELECT key FROM documents WHERE removed = 1 LIMIT ?", (at_most,))
        ]

    def note_deleted(self, keys: list[str]) -> None:
        self._database.executemany("UPDATE documents SET removed = 2 WHERE key = ?", zip(keys))

    def _find(self, condition: str, *values: str | int) -> Known | None:
        row = self._execute(
            f"SELECT key, done, reading, removed, file, origin FROM documents WHERE {condition}", values
        ).fetchone()
        return Known(row[0], row[1], row[2] == self._reading, bool(row[3]), *row[4:]) if row else None


def marks_of(document: Document, file: int) -> Marks:
    own_id = document.id if document.has_own_id else None
    fingerprint = digest(
        own_id,
        document.title,
        document.text,
        document.date,
        document.url,
        document.publication,
        document.page,
    )
    if document.permanent_id:
        return Marks(fingerprint, new_key(document.permanent_id), _ANY_FILE, file)
    return Marks(fingerprint, new_key(f"{_name(document.file)}\n{document.id}"), file, file)


@lru_cache(maxsize=16)
def _name(file: str) -> str:
    return PurePath(file).name


def _opening(text: str, date: str | None) -> int:
    # Letters and digits alone, since a server may take the rest for markup.
    return digest("opening", "".join(filter(str.isalnum, text)), date)
