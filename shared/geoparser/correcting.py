"""An operator's corrections, as entries that hide the gazetteer's own."""

from collections.abc import Callable
from itertools import takewhile

from msgspec.structs import replace

from shared.errors import SetupError
from shared.geo import Point
from shared.geoparser.gazetteer import Entry, Gazetteer, Place
from shared.geoparser.keys import key_of, key_words, sequels_of
from shared.geoparser.protocol import Corrections

# A spelling that is never a place still has an entry, so that it is neither mended nor cut into shorter names.
_NOWHERE = Entry(Place("", "town", 0, 0, 0), "never", "")


class Overrides:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.sequels: dict[str, str] = {}
        self.leads: list[str] = []

    def add(self, spelling: str, entry: Entry) -> None:
        self.entries[key_of(spelling)] = entry
        for opening, sequel in sequels_of(key_words(spelling)):
            self.sequels[opening] = f"{self.sequels.get(opening, '')} {sequel}"
        lead = "".join(takewhile(lambda letter: not letter.isupper(), spelling))
        if lead and lead != spelling:
            self.leads.append(lead)


def overrides_of(
    corrections: Corrections, gazetteer: Gazetteer, find: Callable[[str], Entry | None]
) -> Overrides:
    overrides = Overrides()
    for spelling, meaning in corrections.places.items():
        if meaning is None:
            entry = _NOWHERE
        elif isinstance(meaning, Point):
            place = Place(
                f"corrections:{key_of(spelling)}", "town", *meaning, 0, gazetteer.country_at(meaning)
            )
            entry = Entry(place, "always", spelling)
        elif found := find(meaning):
            entry = replace(found, form="always")
        else:
            raise SetupError(
                f"{corrections.source}: {spelling}: {meaning!r} is not in the gazetteer. "
                'Write it as "Town, Region" or "Town, Country", or give [longitude, latitude].'
            )
        overrides.add(spelling, entry)
    return overrides
