"""Opening the SQLite files in the data folder, each with a format version."""

import sqlite3
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from shared.errors import SetupError

_BUSY_SECONDS = 60
_CACHE_KIB = 64 * 1024


def open_database(path: Path, schema: str, version: int, *, if_damaged: str) -> sqlite3.Connection:
    """Open or create the file. Its `meta` table has an `id` that no other file shares."""
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=_BUSY_SECONDS)
    try:
        # SQLite does not wait for others while it switches the journal mode.
        with FileLock(path.with_name(f".{path.name}.lock")):
            _prepare(database, path, schema, version)
    except BaseException as error:
        database.close()
        if isinstance(error, sqlite3.DatabaseError) and not isinstance(error, sqlite3.OperationalError):
            raise SetupError(f"{path} is damaged ({error}). {if_damaged}") from error
        raise
    return database


def get_meta(database: sqlite3.Connection, name: str) -> str | None:
    row = database.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def set_meta(database: sqlite3.Connection, name: str, value: str) -> None:
    database.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))


def _prepare(database: sqlite3.Connection, path: Path, schema: str, version: int) -> None:
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found > version:
        raise SetupError(f"{path} has format {found}, which a newer pulsemap wrote. Upgrade pulsemap.")
    database.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    if not found:
        database.executescript(f"""
            PRAGMA journal_mode = WAL;
            BEGIN;
            CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
            INSERT INTO meta VALUES ('id', '{uuid4().hex}');
            {schema}
            PRAGMA user_version = {version};
            COMMIT;
        """)
