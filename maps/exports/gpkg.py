"""GeoPackage 1.3, for QGIS: a layer of places and a layer of dots. It is an SQLite file, so GDAL is not needed."""

import datetime
import sqlite3
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import lru_cache
from importlib.resources import files
from string import Template
from typing import BinaryIO

from pulsemap.maps.exports.map_data import MapData
from pulsemap.maps.exports.model import Dot, ExportedPassage, Place
from pulsemap.shared.messaging.pulse.model import PulseEvent
from pulsemap.shared.text.iso_dates import calendar_day, date_parts, first_day_number, last_day_number

_WGS84 = 4326
# A GeoPackage header without an envelope, and then a point in well-known binary. Both are little-endian.
_POINT = struct.Struct("<2sBBiBIdd")
_PRECISIONS = ("year", "month", "day")
_NO_EVENT = PulseEvent()

Record = tuple[object, ...]


def _text_columns(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "TEXT")


_PLACE_COLUMNS = _text_columns("name scale gazetteer_id country") | {
    "passages": "INTEGER",
    "documents": "INTEGER",
}
_DOT_COLUMNS = {
    "place_fid": "INTEGER",
    **_text_columns("place scale gazetteer_id country words"),
    "checked": "BOOLEAN",
    **_text_columns("date date_precision"),
    "year": "INTEGER",
    "first_day": "DATE",
    "last_day": "DATE",
    **_text_columns("text lang warning source title source_id page citation link account document"),
    "passage": "INTEGER",
    **_text_columns("post event_id event_kind"),
    "killed": "INTEGER",
    "injured": "INTEGER",
}


def write(data: MapData, file: BinaryIO) -> None:
    places = (
        (
            _geometry(each),
            each.name,
            each.scale,
            each.gazetteer_id,
            each.country,
            each.passages,
            each.documents,
        )
        for each in data.places
    )
    with closing(sqlite3.connect(file.name)) as package:
        package.executescript(_script("gpkg.sql"))
        package.create_function("longitude", 1, lambda geometry: _POINT.unpack(geometry)[-2])
        package.create_function("latitude", 1, lambda geometry: _POINT.unpack(geometry)[-1])
        _add_layer(package, "places", _PLACE_COLUMNS, places, "One point for each place.", data)
        _add_layer(
            package, "dots", _DOT_COLUMNS, _dots(data), "One point for each place in each passage.", data
        )
        package.commit()


def _script(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _add_layer(
    package: sqlite3.Connection,
    name: str,
    columns: Mapping[str, str],
    records: Iterable[Record],
    about: str,
    data: MapData,
) -> None:
    typed = ", ".join(f'"{column}" {kind}' for column, kind in columns.items())
    package.execute(
        f"CREATE TABLE {name} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom POINT, {typed})"
    )
    package.executemany(f"INSERT INTO {name} VALUES (NULL, ?{', ?' * len(columns)})", records)
    lons, lats = [place.lon for place in data.places], [place.lat for place in data.places]
    bounds = (pick(degrees, default=None) for pick in (min, max) for degrees in (lons, lats))
    package.execute(
        "INSERT INTO gpkg_contents (table_name, data_type, identifier, description, min_x, min_y, max_x, max_y, srs_id)"
        " VALUES (?, 'features', ?, ?, ?, ?, ?, ?, ?)",
        (name, name, f"{about} {data.credits}", *bounds, _WGS84),
    )
    package.execute("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', 'POINT', ?, 0, 0)", (name, _WGS84))
    package.executescript(Template(_script("gpkg_index.sql")).substitute(layer=name))


def _dots(data: MapData) -> Iterator[Record]:
    for passage in data.passages():
        of_passage = _passage_values(passage)
        for dot in passage.dots:
            yield *_dot_values(dot, data.places[dot.place], passage.text), *of_passage
        if not passage.dots:  # an event whose place is unknown
            yield *[None] * (1 + len(_DOT_COLUMNS) - len(of_passage)), *of_passage


def _dot_values(dot: Dot, place: Place, text: str) -> Record:
    words = "; ".join(dict.fromkeys(text[start:end] for start, end in dot.mentions)) or None
    return (
        _geometry(place),
        dot.place + 1,
        dot.name,
        place.scale,
        place.gazetteer_id,
        place.country,
        words,
        dot.is_checked,
    )


def _passage_values(passage: ExportedPassage) -> Record:
    event = passage.event or _NO_EVENT
    return (
        *_date_values(passage.date),
        *(passage.text or None, passage.lang, passage.warning),
        *(passage.source, passage.title, passage.record_id, passage.page, passage.citation, passage.link),
        *(passage.account, passage.document, passage.position, passage.post),
        *(event.id, event.kind, event.killed, event.injured),
    )


@lru_cache(maxsize=1 << 12)
def _date_values(date: str | None) -> Record:
    """A year or a month spans all its days. The DATE type has no year BC and no Julian 29 February."""
    if not date:
        return None, None, None, None, None
    parts = date_parts(date)
    precision = _PRECISIONS[len(parts) - 1]
    if parts[0] < 1 or (precision == "day" and not calendar_day(date)):
        return date, precision, parts[0], None, None
    days = (datetime.date.fromordinal(number(date)) for number in (first_day_number, last_day_number))
    return date, precision, parts[0], *map(str, days)


def _geometry(place: Place) -> bytes:
    return _POINT.pack(b"GP", 0, 1, _WGS84, 1, 1, place.lon, place.lat)
