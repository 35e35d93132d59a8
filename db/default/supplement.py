"""Our own tables, for what the data packages lack. Model-labelled, from general knowledge."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from db.records import PlaceRecord
from shared.geo import Point
from shared.geoparser.gazetteer import Place
from shared.geoparser.keys import key_of


class ExtraNames(NamedTuple):
    names: Sequence[str] = ()
    acronyms: Sequence[str] = ()
    qualifiers: Sequence[str] = ()


def extra_names(code: str) -> ExtraNames:
    return _extra_names().get(code, ExtraNames())


@cache
def country_middles() -> dict[str, Point]:
    return {code: Point(float(lon), float(lat)) for code, lon, lat in _rows("middles.tsv")}


def feature_records() -> Iterator[PlaceRecord]:
    for scale, lon, lat, millions, country, listed in _rows("features.tsv"):
        names = listed.split("|")
        place = Place(
            id=f"pulsemap:{key_of(names[0])}",
            kind="country" if scale == "country" else "feature",
            lon=float(lon),
            lat=float(lat),
            population=round(float(millions) * 1e6),
            country=country.strip("-"),
        )
        yield PlaceRecord(place, [name for name in names if not name.isupper()], (), _acronyms(names))


@cache
def _extra_names() -> dict[str, ExtraNames]:
    table = {}
    for code, listed in _rows("names.tsv"):
        names = listed.split("|")
        qualifiers = [name for name in names if name.endswith(".")]
        in_full = [name for name in names if not name.isupper() and name not in qualifiers]
        table[code] = ExtraNames(in_full, _acronyms(names), qualifiers)
    return table


def _acronyms(names: list[str]) -> list[str]:
    return [name for name in names if name.isupper() and not name.endswith(".")]


def _rows(table: str) -> list[list[str]]:
    lines = files(__package__).joinpath(table).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
