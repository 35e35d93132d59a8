"""List every place of a gazetteer with its names."""

from collections.abc import Iterator

from db.factory import open_default
from db.records import PlaceRecord
from db.store.opening import open_store
from shared.geoparser.gazetteer import Kind, Place

_KINDS: dict[str, Kind] = {"area": "land", "land": "land", "water": "water", "peak": "peak"}


def all_places(gazetteer: str | None = None) -> Iterator[PlaceRecord]:
    """The default places, then the imported ones that no earlier source has.

    The id of one from OpenStreetMap is osm:node/1, osm:way/1 or osm:relation/1. A street or a building comes as a town.
    """
    from db.imports.indexing import new_places

    default, store = open_default(), open_store(gazetteer)
    records: dict[str, tuple[Place, dict[str, list[str]]]] = {}
    for key in default.keys():  # noqa: SIM118 - not a dict
        for entry in default.entries(key):
            _, names = records.setdefault(entry.place.id, (entry.place, {"main": [], "other": []}))
            names.get(entry.form, []).extend(entry.spellings.split("|"))
    yield from (
        PlaceRecord(place, names["main"], names["other"])
        for place, names in records.values()
        if names["main"]
    )
    for found in new_places(store, default):
        yield PlaceRecord(found.as_place(_KINDS.get(found.kind, "town")), found.names, found.other_names)
