"""What the geoparser asks of a store of places and words."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

from shared.geo import Scale
from shared.geoparser.areas import Territory

# A "district" is a second-level division; a "feature" is a sea, a range, an informal region and the like.
Kind = Literal["town", "capital", "district", "region", "country", "feature"]
# An "acronym" counts only in capitals (US), and a "qualifier" only after a town (Va., VD).
Form = Literal["main", "other", "acronym", "qualifier"]

SCALES: dict[Kind, Scale] = {
    "town": "point",
    "capital": "point",
    "district": "region",
    "region": "region",
    "country": "country",
    "feature": "region",
}


class Place(Struct, frozen=True, gc=False):
    id: str
    kind: Kind
    lon: float
    lat: float
    population: int
    # Codes of the areas that hold it, itself included ("CH", "CH.VD", "CH.VD.2225"), or empty.
    country: str = ""
    region: str = ""
    district: str = ""
    languages: str = ""  # of its country, separated by spaces

    def contains(self, other: "Place") -> bool:
        match self.kind:
            case "country":
                return bool(self.country) and self.country == other.country and other.kind != "country"
            case "region":
                return self.region == other.region and other.kind != "region"
            case "district":
                return self.district == other.district and other.kind != "district"
        return False


class Entry(Struct, frozen=True, gc=False):
    """A place under one of its keys."""

    place: Place
    form: Form
    spellings: str  # those that share the key, the likeliest first, separated by "|"


class Word(Struct, frozen=True, gc=False):
    """How a language uses a word. Frequencies are on the Zipf scale: 3 is once in a million words."""

    spelling: str = ""  # the usual one, in lower case
    frequency: float = 0
    frequency_abroad: float = 0  # names are about as frequent in other languages; common words are not
    is_common: bool = False  # a dictionary has it in lower case
    is_given_name: bool = False
    is_surname: bool = False


class Gazetteer(Protocol):
    """Keys are made by `shared.geoparser.keys`. The geoparser caches what it is told."""

    @property
    def revision(self) -> str: ...

    @property
    def attribution(self) -> str: ...

    def entries(self, key: str) -> Sequence[Entry]:
        """The places of this name, always in the same order."""

    def opens_longer_name(self, key: str) -> bool:
        """Whether some name starts with these words and goes on."""

    def well_known_keys(self, lang: str) -> Sequence[str]:
        """The names that this language often uses, the most frequent first."""

    def territories(self, key: str) -> Sequence[Territory]:
        """What the name or code of a country or a continent stands for."""

    def word(self, key: str, lang: str) -> Word | None: ...
