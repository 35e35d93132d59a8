"""The documents that `pulsemap remove` has taken down. They are listed apart from the ledger, to outlive it."""

import json
import sqlite3
from collections.abc import Callable, Mapping

from bots.ingest.likeness import is_respelled
from bots.ingest.register import Identity, State
from shared.batches import batches
from shared.pulse import Pulse

SCHEMA = """
    CREATE TABLE removed (
        key TEXT PRIMARY KEY,
        file TEXT,
        fingerprint INTEGER NOT NULL,
        slot TEXT NOT NULL,
        dated_text INTEGER,
        opening TEXT -- its first words, to know it again with a typo mended
    );
    CREATE INDEX removed_by_slot ON removed (slot);
    CREATE INDEX removed_by_text ON removed (dated_text);
"""
_LIST = """INSERT OR IGNORE INTO removed SELECT key, name, fingerprint, slot, dated_text, {opening}
    FROM documents LEFT JOIN files ON number = file WHERE {condition};"""
UPGRADE = _LIST.format(opening="NULL", condition=f"state >= {State.REMOVING}")
_OF_FILES = """(?1 IS NULL OR file IN (SELECT value FROM json_each(?1))
    OR fingerprint IN (SELECT fingerprint FROM copies WHERE file IN (SELECT value FROM json_each(?1))))"""
_OPENING_LENGTH = 200
_AT_ONCE = 1000


class Removals:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._execute = database.execute
        (self._count,) = self._execute("SELECT count(*) FROM removed").fetchone()
        query = f"SELECT count(*) FROM documents WHERE state AND state >= {State.REMOVING}"
        if self._count > self._execute(query).fetchone()[0]:
            self._enter_in_ledger()

    def add(self, files: list[int] | None, posted: Callable[[list[str]], Mapping[str, Pulse]]) -> int:
        """Remove the documents of these files, or all with None. Returns how many there are."""
        keys = self._keys(files)
        for some in batches(keys, _AT_ONCE):
            openings = {key: pulse.text[:_OPENING_LENGTH] for key, pulse in posted(some).items()}
            rows = ((openings.get(key), key) for key in some)
            self._database.executemany(_LIST.format(opening="?", condition="key = ?"), rows)
        self._enter_in_ledger()
        return len(keys)

    def undo(self, files: list[int] | None) -> int:
        keys = self._keys(files, f"state >= {State.REMOVING}")
        self._database.executemany("DELETE FROM removed WHERE key = ?", zip(keys))
        # Kept, since it has no pulses to take down if it has left its file meanwhile.
        self._database.executemany(f"UPDATE documents SET state = {State.KEPT} WHERE key = ?", zip(keys))
        return len(keys)

    def key_of(self, identity: Identity, text: str) -> str | None:
        """Of the removed document that this one is, but for a typo or its other fields."""
        if not self._count:
            return None
        query = "SELECT key, dated_text, opening FROM removed WHERE slot = ? OR dated_text = ?"
        for key, dated_text, opening in self._execute(query, (identity.slot, identity.dated_text)):
            if dated_text == identity.dated_text or (
                opening and is_respelled(opening, text[:_OPENING_LENGTH])
            ):
                return str(key)
        return None

    def _keys(self, files: list[int] | None, condition: str = "true") -> list[str]:
        query = f"SELECT key FROM documents WHERE {condition} AND {_OF_FILES}"
        return [key for (key,) in self._execute(query, (None if files is None else json.dumps(files),))]

    def _enter_in_ledger(self) -> None:
        self._execute("INSERT OR IGNORE INTO files (name) SELECT DISTINCT file FROM removed")
        self._execute(f"""
            INSERT INTO documents
            SELECT key, fingerprint, slot, coalesce(number, 0), 0, NULL, {State.REMOVING}, dated_text, NULL
            FROM removed LEFT JOIN files ON name = file WHERE true
            ON CONFLICT DO UPDATE SET state = max(state, excluded.state), done = NULL
        """)
