"""The geoparser protocol that the bots use, and the records that it takes and returns."""

from collections.abc import Container, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from pulsemap.shared.geo.point import Point, Scale
from pulsemap.shared.geoparser.areas import Area, Bounds
from pulsemap.shared.geoparser.diagnostics.explanation import Explanation
from pulsemap.shared.geoparser.gazetteer import Place
from pulsemap.shared.geoparser.overrides.decision import Decision, Meaning

CONTEXT_PASSAGES = 6  # how many earlier passages are worth giving to `read`


class Mention(Struct, frozen=True, gc=False):
    """A place named in a text. Offsets count code points."""

    start: int
    end: int
    text: str
    name: str  # in the text's language and time
    lon: float
    lat: float
    scale: Scale
    score: float  # the probability that the words name a place, and this one
    gazetteer_id: str
    country: str = ""  # the ISO code of the country where its dot lies, if any
    is_street: bool = False  # the words name a street, and the rest describes its town
    is_landmark: bool = False  # an imported street, building or other small place, at its own point
    is_checked: bool = False  # a person has ruled on these words, in the corrections file


class Reading(Struct, gc=False):
    """The result of geoparsing one passage."""

    mentions: list[Mention]
    # The context that this passage gives to later ones. It does not depend on the passages before it.
    context: Sequence[Any]
    before_landmarks: list[Mention] | None = None  # None if no search for landmarks was made

    def without_landmarks(self) -> list[Mention]:
        """The mentions for a caller that wants towns: Vaduz, and not Schloss Vaduz."""
        return self.mentions if self.before_landmarks is None else self.before_landmarks


class ParseRequest(Struct, gc=False):
    """The arguments of `read`. A number in `earlier` is the position of an earlier passage in the same batch."""

    text: str
    lang: str | None = None
    focus: Point | None = None
    date: str | None = None
    earlier: Sequence[Reading | int] = ()


class UnplacedName(NamedTuple):
    """One use of a name that was not placed. Most are people and other things."""

    start: int
    end: int
    spelling: str  # without line breaks
    log_odds: float  # that it names a place here
    is_cued: bool  # it follows words such as "in" or "the village of"
    is_known: bool  # the gazetteer has a place of this name


class NamedArea(NamedTuple):
    name: str
    gazetteer_id: str


class Namesake(NamedTuple):
    """One of the places that a name may mean."""

    name: str
    place: Place
    prior: float  # its log odds, before the text is read


class Corrections(NamedTuple):
    """An operator's corrections."""

    decisions: Sequence[Decision]
    source: str  # for messages
    faults: Sequence[str] = ()  # entries that could not be parsed, raised together with failed look-ups

    @classmethod
    def of_spellings(cls, places: Mapping[str, Meaning], source: str) -> "Corrections":
        return cls([Decision(words, place, is_spelling=True) for words, place in places.items()], source)

    @property
    def places(self) -> Mapping[str, Meaning]:
        """The spellings that are always one place, or never one (None)."""
        return {each.words: each.place for each in self.decisions if each.is_spelling}


class Geoparser(Hashable, Protocol):
    """A geoparser works offline and is deterministic. Use it from one thread at a time."""

    @property
    def revision(self) -> str:
        """A hash of the gazetteer, rules, area and corrections. When it changes, older answers can be redone."""

    @property
    def attribution(self) -> str:
        """The credit that a map of these places must carry, as plain text."""

    def parse(
        self, text: str, *, lang: str | None = None, focus: Point | None = None, date: str | None = None
    ) -> list[Mention]:
        """The mentions in order, none overlapping. `date` is the text's, in ISO 8601, perhaps only a year."""

    def read(
        self,
        text: str,
        *,
        lang: str | None = None,
        focus: Point | None = None,
        date: str | None = None,
        earlier: Sequence[Reading] = (),
    ) -> Reading:
        """Parse a passage, with this geoparser's readings of the passages before it as context."""

    def read_all(self, passages: Sequence[ParseRequest]) -> list[Reading]:
        """Give the same answers as `read`, in less time and with fewer queries to a database."""

    def apply_decisions(self, text: str, pulse: str | None, mentions: list[Mention]) -> list[Mention]:
        """Apply the corrections of exact words, and mark what is checked.

        `pulse` is the key of the text's pulse, if it is one.
        """

    def explain(
        self,
        text: str,
        *,
        lang: str | None = None,
        focus: Point | None = None,
        date: str | None = None,
        besides: Container[int] | None = None,
    ) -> list[Explanation]:
        """The reasons for each mention, and for each near miss.

        `besides` are offsets. With it, streets, landmarks and names that start there may be left out, which is faster.
        """

    def unplaced(self, text: str, placed: Sequence[Mention], lang: str | None) -> list[UnplacedName]:
        """The capitalised names outside the mentions `placed`, except those that the corrections rule out."""

    def with_options(self, within: Bounds | None, corrections: Corrections | None) -> "Geoparser":
        """Return a geoparser that finds no place outside the area and applies the corrections.

        Raises SetupError as `area` does, or with a list of all the corrections that are wrong or ambiguous.
        """

    def area(self, within: Bounds) -> Area:
        """Resolve the names in `within` to an area. Raises SetupError for one that the gazetteer lacks."""

    def locate(self, name: str) -> Point | None:
        """The best-known place of this name ("Genève", "Paris, Texas"), to serve as a focus."""

    def describe(self, name: str, gazetteer_id: str = "") -> str | None:
        """The region, country and point of the place that `locate` gives, or of the namesake with this id."""

    def place_at_url(self, url: str, spelling: str) -> Mention | None:
        """The place that a GeoNames or OpenStreetMap URL names, as a mention of all of `spelling`.

        None if the gazetteer lacks it. Neither the area nor the corrections apply.
        """

    def namesakes(self, name: str, lang: str) -> list[Namesake]:
        """The places that may be meant by just this name, the likeliest first."""

    def city_of(self, gazetteer_id: str) -> Namesake | None:
        """The city of which a place is a quarter."""

    def areas_around(self, name: str, gazetteer_id: str, lang: str | None) -> list[NamedArea]:
        """The district, region and country that hold a mention's place, as far as it has them."""
