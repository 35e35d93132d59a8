"""A map's passages and places, held in a temporary database so that they can be sorted and counted on disk."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec

from pulsemap.maps.exports.model import ExportedPassage, Place
from pulsemap.maps.exports.passages import merged, read_cards, to_passage
from pulsemap.maps.exports.place_numbers import PlaceNumbers
from pulsemap.maps.input.problems import BuildProblems
from pulsemap.maps.input.rows import Card, day_number
from pulsemap.maps.input.snippets import flag_quotable
from pulsemap.maps.input.sources import FeatureReader
from pulsemap.maps.site_data.places import PlaceTable
from pulsemap.shared.config.mapapp import SiteOptions
from pulsemap.shared.messaging.pulse.tags import name_of_point
from pulsemap.shared.runtime.errors import PulsemapError, ReportFailure
from pulsemap.shared.runtime.progress import progress
from pulsemap.shared.text.iso_dates import year_of

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, account TEXT, post TEXT, document TEXT, position INTEGER,
    source TEXT, year INTEGER, day INTEGER, has_place INTEGER, packed BLOB, UNIQUE (post, account)
);
CREATE TABLE dots (
    passage INTEGER, place INTEGER, name TEXT, gazetteer_id TEXT, country TEXT,
    document TEXT, source TEXT, year INTEGER, PRIMARY KEY (passage, place)
) WITHOUT ROWID;
"""
# With one max(), SQLite takes the other columns from the same row: that of the commonest name, with an id if any has.
_PLACES = """
SELECT place, name, gazetteer_id, country, passages, documents, max((gazetteer_id IS NOT NULL) * passages + uses)
FROM (SELECT place, name, gazetteer_id, country, count(*) AS uses FROM dots GROUP BY 1, 2, 3, 4)
JOIN (SELECT place, count(*) AS passages, count(DISTINCT document) AS documents FROM dots GROUP BY 1) USING (place)
GROUP BY place ORDER BY place
"""
_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(ExportedPassage).decode


class MapData:
    """Withheld text never enters it, so no format can leak any. Only the list of places is kept in memory."""

    def __init__(self, geopulses: Path, options: SiteOptions) -> None:
        self.geopulses, self.options = geopulses, options
        self.places: list[Place] = []
        self.credits = ""
        self._numbers = PlaceNumbers()
        self.database = sqlite3.connect("")  # SQLite deletes it, even if the process is killed
        self.database.executescript(_SCHEMA)

    def close(self) -> None:
        self.database.close()

    def load(self, report: ReportFailure) -> None:
        options, table, problems = self.options, PlaceTable(), BuildProblems()
        flag = partial(flag_quotable, snippet_length=options.snippet_length)
        reader = FeatureReader([self.geopulses], flag if options.text == "snippets" else None)
        self._add_all(read_cards(reader, table, options, problems))
        for reason in reader.unreadable.values():
            raise PulsemapError(f"cannot read {self.geopulses}: {reason}")
        problems.report([self.geopulses], report)
        self.credits = ". ".join(
            filter(None, (each.rstrip(". ") for each in (*reader.attributions, options.rights)))
        )
        points, scales = table.coordinates(), table.scales()
        for number, name, gazetteer_id, country, passages, documents, _ in self.database.execute(_PLACES):
            point = self._numbers.points[number]
            lon, lat = (round(degrees, 5) for degrees in points[point])
            name = name or name_of_point(lon, lat)
            self.places.append(
                Place(name, lon, lat, scales[point], gazetteer_id, country, passages, documents)
            )

    def passages(self) -> Iterator[ExportedPassage]:
        """Yield the passages by source, date and document, and in the order of their document."""
        # Sorting an index spares sorting the texts.
        order = "source, day, account, length(document), document, position"
        self.database.execute(f"CREATE INDEX IF NOT EXISTS reading_order ON passages ({order})")
        for (packed,) in self.database.execute(f"SELECT packed FROM passages ORDER BY {order}"):
            yield _unpack(packed)

    def accounts(self) -> list[str]:
        return [account for (account,) in self.database.execute("SELECT DISTINCT account FROM passages")]

    @property
    def dot_count(self) -> int:
        return sum(place.passages for place in self.places)

    def _add_all(self, cards: Iterable[Card]) -> None:
        with progress("Reading the map", "passages") as bar:
            for number, card in enumerate(cards, 1):
                self._add(number, card)
                bar.update()

    def _add(self, number: int, card: Card) -> None:
        passage, execute = to_passage(card, number), self.database.execute
        ids, dots = {point: (gazetteer_id, country) for point, gazetteer_id, country in card.ids}, []
        for dot in passage.dots:
            gazetteer_id, country = ids.get(dot.place, (None, None))
            dot.place = self._numbers.number_of(dot.place, gazetteer_id)
            dots.append((dot.place, dot.name, gazetteer_id, country))
        account, post, document, source = passage.account, passage.post, passage.document, passage.source
        year = year_of(passage.date) if passage.date else None
        order = (document, passage.position, source, year, day_number(passage.date))
        row = (number, account, post, *order, bool(passage.dots), _pack(passage))
        if not execute("INSERT OR IGNORE INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).rowcount:
            number, packed = execute(
                "SELECT id, packed FROM passages WHERE post = ? AND account = ?", (post, account)
            ).fetchone()
            whole = merged(_unpack(packed), passage)
            execute(
                "UPDATE passages SET has_place = ?, packed = ? WHERE id = ?",
                (bool(whole.dots), _pack(whole), number),
            )
        self.database.executemany(
            "INSERT OR IGNORE INTO dots VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [(number, *dot, f"{account} {document}", source, year) for dot in dots],
        )
