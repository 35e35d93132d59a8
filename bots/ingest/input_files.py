"""The files and URLs that an account has read, each with a number."""

import os
import sqlite3
from pathlib import Path, PurePath

from shared.config.map_folder import after_move
from shared.database import get_meta, set_meta
from shared.documents.folders import is_within
from shared.documents.remote import is_remote
from shared.errors import SetupError
from shared.text.unicode import valid_unicode

SCHEMA = """
    CREATE TABLE files (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT UNIQUE NOT NULL,
        is_gone INTEGER,
        is_due INTEGER -- it has to be read again, even if it has not changed
    );
"""
UPGRADE = "ALTER TABLE files ADD COLUMN is_due INTEGER;"


class InputFiles:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._execute = database.execute

    def number(self, name: str) -> int:
        statement = (
            "INSERT INTO files (name) VALUES (?) ON CONFLICT DO UPDATE SET is_gone = NULL RETURNING number"
        )
        number: int = self._execute(statement, (valid_unicode(name),)).fetchall()[0][0]
        return number

    def follow_move(self, data: Path) -> None:
        """If the data folder has been moved or copied, the inputs may have come with it."""
        before, here = get_meta(self._database, "folder"), valid_unicode(str(data))
        if before != here:
            rows = self._execute("SELECT number, name FROM files").fetchall()
            moved = ((after_move(name, before, here), number) for number, name in rows if before)
            self._database.executemany("UPDATE OR IGNORE files SET name = ? WHERE number = ?", moved)
            set_meta(self._database, "folder", here)

    def find_gone(self) -> list[int]:
        """Note the files that have left the disk since the last round, and return them."""
        rows = self._execute("SELECT number, name FROM files WHERE is_gone IS NULL").fetchall()
        gone = [number for number, name in rows if _is_path(name) and not Path(name).exists()]
        self._database.executemany("UPDATE files SET is_gone = 1, is_due = 1 WHERE number = ?", zip(gone))
        return gone

    def is_due(self, name: str) -> bool:
        query = "SELECT 1 FROM files WHERE name = ? AND is_due"
        return self._execute(query, (valid_unicode(name),)).fetchone() is not None

    def any_due(self) -> bool:
        return self._execute("SELECT 1 FROM files WHERE is_due AND is_gone IS NULL").fetchone() is not None

    def set_due(self, numbers: list[int], *, is_due: bool) -> None:
        self._database.executemany(
            "UPDATE files SET is_due = ? WHERE number = ?", ((is_due, n) for n in numbers)
        )

    def named(self, origin: str | None) -> list[int]:
        """The files at or under a path or URL; all with None.

        A path that was never read may be where files have moved to. It then names the gone files whose paths
        end most like it.
        """
        rows = self._execute("SELECT number, name, is_gone FROM files").fetchall()
        origin = origin and valid_unicode(origin)
        found = [number for number, name, _ in rows if not origin or is_within(name, origin)]
        if origin and not found and _is_path(origin):
            former = _former_path(origin, [name for _, name, is_gone in rows if is_gone])
            return [
                number for number, name, is_gone in rows if former and is_gone and is_within(name, former)
            ]
        return found


def _is_path(name: str) -> bool:
    return name != "-" and not is_remote(name)


def _former_path(path: str, gone: list[str]) -> str | None:
    parts = PurePath(path).parts
    for start in range(1, len(parts)):
        tail = os.sep + os.sep.join(parts[start:])  # noqa: PTH118
        matches = {
            name[: at + len(tail)] for name in gone if (at := (name + os.sep).rfind(tail + os.sep)) >= 0
        }
        if len(matches) > 1:
            raise SetupError(
                f"{path} may be any of {', '.join(sorted(matches))}. Name one of these old paths."
            )
        if matches:
            return matches.pop()
    return None
