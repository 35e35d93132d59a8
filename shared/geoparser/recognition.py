"""Judge each spotted name by its spelling and its neighbours."""

import re
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from shared.geoparser.candidates import Candidate, Setting
from shared.geoparser.context import Context
from shared.geoparser.lexicon import CACHE_SIZE, Lexicon
from shared.geoparser.names import Name, read_name
from shared.geoparser.spotting import Match, Spotter
from shared.geoparser.weights import Weights

_PAIR_GAP = re.compile(r",\s{0,2}|\s?\(|\s")
_LIST_GAP = re.compile(r"\s?[,/&–-]\s?|,?\s(?:and|or|et|ou|und|oder|e|ed)\s")
_MOST_AREAS = 4  # of one name that are tried as the second of a pair
FOLLOWED_BY_ITS_AREA = "followed by its area"

# Log odds for cases that the labelled sets are too poor in to fit.
_LEAST_WITH_AREA = -1.0  # "Normal, Illinois" is a town, however common the word
_PLAIN_NAME, _LEAST_ALONE = 0.0, 2.5  # the sets have few plain sentences such as "A storm hits Geneva."
_LEAST_AROUND_HASHTAG = 1.5  # a hashtag is a whole name, whatever stands beside it


class Spot(Struct, gc=False):
    """A name where it stands in a text."""

    start: int
    end: int
    match: Match
    name: Name
    candidates: list[Candidate]  # the name's, narrowed by the words around it
    flags: tuple[str, ...] = ()  # its ties to the spots beside it
    log_odds: float = 0  # that it names a place

    @property
    def is_abbreviation(self) -> bool:
        """If so its spelling says nothing: "Va." is not judged as a village called Va."""
        return self.candidates[0].entry.form == "qualifier"


class Recogniser:
    """For one language."""

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self.lexicon = lexicon
        self.context = Context(lexicon, weights.recognition)
        self._weights = weights
        self._spotter = Spotter(lexicon)
        self._name = lru_cache(CACHE_SIZE)(self._read_name)

    def recognise(self, text: str, setting: Setting) -> list[Spot]:
        spots = []
        for start, end, match in self._spotter.spot(text):
            name = self._name(text[start:end], match.key, match.repair, setting)
            spots.append(Spot(start, end, match, name, name.candidates))
        for first, second in pairwise(spots):
            if second.start - first.end <= len(", oder "):
                _tie(text, first, second)
        for spot in spots:
            self._narrow(text, spot)
        spots = [spot for spot in spots if spot.candidates]
        for spot in spots:
            if not spot.is_abbreviation:
                spot.log_odds = self._weigh(text, spot)
            if spot.flags:
                spot.log_odds += self._weights.recognition.total(spot.flags)
        return spots

    def _weigh(self, text: str, spot: Spot) -> float:
        spelling = spot.name.log_odds
        if FOLLOWED_BY_ITS_AREA in spot.flags:
            spelling = max(spelling, _LEAST_WITH_AREA)
        context = self.context.weigh(text, spot.start, spot.end, spot.name.sort)
        if text.endswith("#", 0, spot.start):
            context = max(context, _LEAST_AROUND_HASHTAG)
        elif (
            spot.name.sort != "small place"
            and spelling > _PLAIN_NAME
            and self.context.stands_alone(text, spot.start, spot.end)
        ):
            return max(spelling + context, _LEAST_ALONE)
        return spelling + context

    def _read_name(self, spelling: str, key: str, repair: str, setting: Setting) -> Name:
        return read_name(spelling, key, repair, self.lexicon, setting, self._weights)

    def _narrow(self, text: str, spot: Spot) -> None:
        if spot.name.qualifiers and not spot.flags and _is_set_off(text, spot):
            spot.candidates = spot.name.qualifiers
            spot.flags = ("lone abbreviation",)
        elif spot.name.has_area and self.context.announces_area(text, spot.start):
            areas = [each for each in spot.candidates if each.place.kind in ("region", "district", "country")]
            spot.candidates = areas or spot.candidates


def _is_set_off(text: str, spot: Spot) -> bool:
    """As in "Smallville, Kan." and "R-Kan."."""
    return text.startswith(".", spot.end) and text.endswith((", ", "D-", "R-"), 0, spot.start)


def _tie(text: str, first: Spot, second: Spot) -> None:
    if not first.candidates:
        return
    if _PAIR_GAP.fullmatch(text, first.end, second.start) and _pair(first, second, text[first.end] in ",("):
        return
    if second.candidates and _LIST_GAP.fullmatch(text, first.end, second.start):
        kind = first.candidates[0].place.kind
        lists_areas = kind in ("region", "country") and kind == second.candidates[0].place.kind
        for spot, other in (first, second), (second, first):
            if lists_areas:
                spot.candidates = [each for each in spot.candidates if each.place.kind == kind]
            spot.flags += (f"listed with {'a place' if other.name.log_odds > 0 else 'a doubtful name'}",)


def _are_peers(first: Spot, second: Spot) -> bool:
    """Such as "Oregon, Ohio": a list of states, though Ohio has an Oregon."""
    kind = second.candidates[0].place.kind
    if kind == "country":
        return any(each.place.kind == "country" for each in first.candidates[:_MOST_AREAS])
    return first.candidates[0].place.kind == kind != "town"


def _pair(first: Spot, second: Spot, has_mark: bool) -> bool:
    """Read "Paris, Texas" as a place and the area that holds it, if the gazetteer agrees."""
    areas = [each for each in second.candidates[:_MOST_AREAS] if each.place.kind != "town"]
    if areas and _are_peers(first, second):
        areas = []
    if has_mark or not second.candidates:
        areas = second.name.qualifiers + areas
    for area in areas:
        inside = [each for each in first.candidates if area.place.contains(each.place)]
        if inside and (area.place.kind != "district" or area is second.candidates[0]):
            first.candidates, second.candidates = inside, [area]
            first.flags += (FOLLOWED_BY_ITS_AREA,)
            second.flags += ("abbreviation" if second.is_abbreviation else "follows a place in it",)
            return True
    return False
