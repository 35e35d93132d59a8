"""A gazetteer in one SQLite file."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from db.records import PlaceRecord, TerritoryRecord, WordRecord, file_names
from shared.errors import SetupError
from shared.geoparser.areas import Territory
from shared.geoparser.gazetteer import Entry, Place, Word

APPLICATION_ID = 0x706D677A  # "pmgz"
FORMAT_VERSION = 1
_MAPPED_BYTES = 128 * 2**20

_FIND_WELL_KNOWN = """
    INSERT INTO well_known
    SELECT lang, key, frequency FROM words
    WHERE frequency >= 2.5 AND NOT is_given_name AND EXISTS (
        SELECT 1 FROM names JOIN places ON number = place
        WHERE names.key = words.key AND form IN ('main', 'other')
          AND population >= CASE WHEN is_common OR form = 'other' THEN 300000 ELSE 15000 END
    )
"""


class SqliteGazetteer:
    """Read-only. It may pass from thread to thread, but serves one at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            address = f"{path.resolve().as_uri()}?mode=ro"
            self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._unusable(f"cannot be opened as a gazetteer ({error})") from error
        self._check_format()
        # A mapped file and one long read spare every query its system calls. Writers replace the file.
        self._connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        self._connection.execute("BEGIN")
        self.revision: str
        self.attribution: str
        [(self.revision, self.attribution)] = self._rows("SELECT revision, attribution FROM about")

    def entries(self, key: str) -> Sequence[Entry]:
        rows = self._rows(
            "SELECT form, spellings, id, kind, lon, lat, population, country, region, district, languages"
            " FROM names JOIN places ON number = place WHERE key = ? ORDER BY place",
            key,
        )
        return [Entry(Place(*row[2:]), row[0], row[1]) for row in rows]

    def opens_longer_name(self, key: str) -> bool:
        return bool(self._rows("SELECT 1 FROM openings WHERE key = ?", key))

    def well_known_keys(self, lang: str) -> Sequence[str]:
        rows = self._rows("SELECT key FROM well_known WHERE lang = ? ORDER BY frequency DESC, key", lang)
        return [key for (key,) in rows]

    def territories(self, key: str) -> Sequence[Territory]:
        rows = self._rows("SELECT country, west, east FROM territories WHERE key = ?", key)
        return [Territory(*row) for row in rows]

    def word(self, key: str, lang: str) -> Word | None:
        rows = self._rows(
            "SELECT spelling, frequency, frequency_abroad, is_common, is_given_name, is_surname"
            " FROM words WHERE lang = ? AND key = ?",
            lang,
            key,
        )
        return Word(*rows[0]) if rows else None

    def _check_format(self) -> None:
        if self._rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._unusable("is not a pulsemap gazetteer")
        [(version,)] = self._rows("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise SetupError(
                f"{self._path} is a gazetteer of a newer format ({version}, not {FORMAT_VERSION}). "
                "Upgrade pulsemap, or name another file."
            )

    def _rows(self, query: str, *values: str) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._unusable(f"is not a pulsemap gazetteer, or is damaged ({error})") from error

    def _unusable(self, reason: str) -> SetupError:
        return SetupError(
            f"{self._path} {reason}. Move it away or name another path, and a new one is built."
        )


def write_gazetteer(
    path: Path,
    places: Iterable[PlaceRecord],
    words: Iterable[WordRecord],
    revision: str,
    attribution: str,
    territories: Iterable[TerritoryRecord] = (),
) -> None:
    """Fill an empty file. There is no journal: the caller throws the file away if this fails."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -100000;"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        )
        connection.executescript(files("db").joinpath("schema.sql").read_text(encoding="utf-8"))
        connection.execute("INSERT INTO about VALUES (?, ?)", (revision, attribution))
        for number, record in enumerate(places):
            _insert_place(connection, number, record)
        connection.executemany(
            "INSERT INTO words VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((lang, key, *astuple(word)) for lang, key, word in words),
        )
        connection.executemany(
            "INSERT OR IGNORE INTO territories VALUES (?, ?, ?, ?)",
            ((key, *part) for key, part in territories),
        )
        connection.execute(_FIND_WELL_KNOWN)
        connection.commit()


def _insert_place(connection: sqlite3.Connection, number: int, record: PlaceRecord) -> None:
    names = list(file_names(record))
    connection.execute(
        "INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (number, *astuple(record.place))
    )
    connection.executemany(
        "INSERT INTO names VALUES (?, ?, ?, ?)",
        [(name.key, number, name.form, "|".join(name.spellings)) for name in names],
    )
    if openings := [(key,) for name in names for key in name.openings]:
        connection.executemany("INSERT OR IGNORE INTO openings VALUES (?)", openings)
