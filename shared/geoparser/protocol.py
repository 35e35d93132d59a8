"""What the bots know of a geoparser."""

from typing import Protocol

from msgspec import Struct

from shared.geo import Point, Scale
from shared.geoparser.areas import Area, Bounds


class Mention(Struct, frozen=True, gc=False):
    """A place named in a text. Offsets count code points."""

    start: int
    end: int
    text: str
    name: str  # in the text's language and time
    lon: float
    lat: float
    scale: Scale
    score: float  # from 0 to 1
    gazetteer_id: str
    country: str = ""  # the ISO code of the country where its dot lies, if any


class Geoparser(Protocol):
    """Works offline, and gives the same answer to the same question. For one thread at a time."""

    @property
    def revision(self) -> str:
        """Changes whenever the places or the rules change, so that older answers can be redone."""

    @property
    def attribution(self) -> str:
        """The credit that a map of these places must carry, as plain text."""

    def parse(
        self, text: str, *, lang: str | None = None, focus: Point | None = None, date: str | None = None
    ) -> list[Mention]:
        """The mentions in order, none overlapping. `date` is the text's, in ISO 8601, perhaps only a year."""

    def area(self, within: Bounds) -> Area:
        """Raises SetupError for a name that the gazetteer lacks."""

    def locate(self, name: str) -> Point | None:
        """The best-known place of this name ("Genève", "Paris, Texas"), to serve as a focus."""
