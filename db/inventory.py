"""List every place of a gazetteer with its names."""

from collections.abc import Iterator

from db.factory import open_gazetteer
from db.records import PlaceRecord


def all_places(gazetteer: str | None = None) -> Iterator[PlaceRecord]:
    """Each place once. The id of one from OpenStreetMap is osm:node/1, osm:way/1 or osm:relation/1."""
    store = open_gazetteer(gazetteer)
    found: dict[str, tuple[PlaceRecord, dict[str, list[str]]]] = {}
    for (key,) in store._rows("SELECT DISTINCT key FROM names"):
        for entry in store.entries(key):
            if entry.place.id not in found:
                names: dict[str, list[str]] = {"main": [], "other": []}
                found[entry.place.id] = PlaceRecord(entry.place, names["main"], names["other"]), names
            found[entry.place.id][1].get(entry.form, []).extend(entry.spellings.split("|"))
    return (record for record, _ in found.values() if record.names)
