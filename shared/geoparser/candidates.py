"""The places that a name may mean, ranked before the text is read."""

from collections.abc import Hashable, Sequence
from math import cos, hypot, log10, radians
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from shared.geo import Point
from shared.geoparser.areas import Area, kilometres
from shared.geoparser.gazetteer import SCALES, Entry, Place, Word
from shared.geoparser.weights import Features, Linear

# A town takes its name from the area around it when it has this share of the area's people.
_NAMESAKE_SHARE = 0.02
# Enough for Birmingham to be in Alabama within America, too little for New York to be a hamlet within Europe.
_BEYOND_THE_WALL = -4
_RARE = 2  # on the Zipf scale
_NEW_WORLD = (
    "US",
    "CA",
    "AU",
    "NZ",
)  # full of namesakes that were small or unborn when an old text was written
_OVERSEAS_KM = 2500
_SIZEABLE, _GREAT = 25_000, 500_000  # people
_HOME_KM = 15
_SMALLEST_HOME = 2000  # people
_CELL_DEGREES = 1.5
_TOO_WIDE_FOR_A_CELL = 5_000_000  # people


class Setting(NamedTuple):
    """What is known of a text beside its words."""

    lang: str
    focus: Point | None = None
    is_old: bool = False
    area: Area | None = None


class Usage(Struct, gc=False):
    """What is known of a name beside its places."""

    spelling: str = ""
    fame: float = 0
    best_renown: int = -1  # among its towns


class Candidate(Struct, gc=False):
    entry: Entry
    place: Place
    prior: float
    # The areas from which other names may support it, in the order of AREAS. Filled in for a poll.
    areas: tuple[Hashable, ...] = ()


AREAS = (
    "same country",
    "same region",
    "same district",
    "nearby",
    "nearby too",
    "country named",
    "region named",
)
# A small place needs its neighbours more than a great city does.
SUPPORT = (
    *AREAS,
    "neighbours, for its size",
    "share of the country",
    "share of the region",
    "world news, for its size",
)


def size_of(place: Place) -> float:
    """0 for ten thousand people, 2 for a million."""
    return log10(place.population + 300) - 4


def renown_of(place: Place) -> float:
    """About -1 for a village, 1 for a city that all the world has heard of, and 0 for what is not a town."""
    return log10(place.renown + 1) - 1 if place.kind in ("town", "capital") else 0


def remoteness(focus: Point, place: Place) -> float:
    """-1.5 at the focus, 0 at a thousand kilometres, and hardly more beyond: overseas is overseas."""
    across = (place.lon - focus.lon + 180) % 360 - 180
    # So near, the earth may be taken for flat.
    km = 111 * hypot(across * cos(radians(focus.lat)), place.lat - focus.lat)
    return log10(km + 30 if km < _OVERSEAS_KM else _OVERSEAS_KM + 30) - 3


def prior_features(entry: Entry, setting: Setting, usage: Usage) -> Features:
    place = entry.place
    size, renown = size_of(place), renown_of(place)
    features = {"size": size, place.kind: 1.0, "renown": renown}
    is_at_home = setting.lang in place.languages
    if is_at_home:
        features["speaks the language"] = 1
    if entry.form == "other":
        # A great city goes by many names. A village's other names are mostly noise.
        features["other name at home" if is_at_home else "other name abroad"] = 1
        features["size, other name"] = size
    elif entry.form == "short":
        features["short name"] = 1
    elif place.renown == usage.best_renown:
        features["the best known of its name"] = usage.fame
    if usage.spelling not in entry.spellings:
        features["spelt otherwise"] = 1
    if setting.focus and place.kind != "country":
        features["distance"] = distance = remoteness(setting.focus, place)
        features["distance, for its size"] = distance * size if size > 0 else 0
    if setting.is_old and place.country in _NEW_WORLD and place.kind != "capital":
        features["New World, old text"] = 1
    return features


def usage_of(spelling: str, word: Word, entries: Sequence[Entry]) -> Usage:
    """A name that other languages also use often owes that to the best known of its towns."""
    renowns = [entry.place.renown for entry in entries if entry.form == "main"]
    return Usage(spelling, max(0, word.frequency_abroad - _RARE), max(renowns, default=0) or -1)


def rank(entries: Sequence[Entry], setting: Setting, usage: Usage, weights: Linear) -> list[Candidate]:
    candidates = [
        Candidate(entry, entry.place, weights.weigh(prior_features(entry, setting, usage)))
        for entry in entries
    ]
    if len(candidates) > 1:
        _distrust_nicknames(candidates)
        if setting.focus:
            _favour_home(candidates, setting.focus)
        _put_towns_before_their_areas(candidates)
        if setting.area:
            for candidate in candidates:
                candidate.prior += 0 if setting.area.holds(candidate.place) else _BEYOND_THE_WALL
        candidates.sort(key=attrgetter("prior"), reverse=True)
    return candidates


def areas_of(place: Place) -> tuple[Hashable, ...]:
    """Cells of two grids, half a cell apart, stand in for distance: neighbours share at least one, mostly."""
    country, region = place.country, place.region
    if place.population > _TOO_WIDE_FOR_A_CELL and SCALES[place.kind] != "point":
        if place.kind in ("land", "water"):
            return ("",) * len(AREAS)
        return country, region, "", "", "", country + "!", region and region + "!"
    x, y = (place.lon + 200) / _CELL_DEGREES, (place.lat + 100) / _CELL_DEGREES
    cell, shifted_cell = int(x) * 1000 + int(y), -int(x + 0.5) * 1000 - int(y + 0.5)
    return country, region, place.district, cell, shifted_cell, country + "!", region and region + "!"


def lent_areas(candidate: Candidate) -> list[Hashable]:
    """Those to which it lends support: where it lies, and itself if it is a country or a region."""
    areas, kind = candidate.areas, candidate.place.kind
    itself = areas[-2] if kind == "country" else areas[-1] if kind == "region" else ""
    return list(filter(None, (*areas[:-2], itself)))


def is_namesake(town: Place, area: Place) -> bool:
    return (
        town.kind in ("town", "capital")
        and area.kind != "country"
        and area.contains(town)
        and town.population >= _NAMESAKE_SHARE * area.population
    )


def _distrust_nicknames(candidates: list[Candidate]) -> None:
    """Sion is the town of that name before it is Jerusalem, and Virginia is not short for Virginia Water."""
    largest = max([each.place.population for each in candidates if each.entry.form == "main"], default=0)
    if largest > _SIZEABLE:
        for candidate in candidates:
            if candidate.entry.form == "other" or (candidate.entry.form == "short" and largest > _GREAT):
                candidate.prior -= 2 if largest < _GREAT or candidate.place.population > _GREAT else 4


def _favour_home(candidates: list[Candidate], focus: Point) -> None:
    """In the paper of Paris, Texas, Paris is at home. The labelled papers are all from cities that need no help."""
    for candidate in candidates:
        place = candidate.place
        is_close = abs(place.lat - focus.lat) < 1 and kilometres(focus, place) < _HOME_KM
        if is_close and candidate.entry.form == "main" and place.population > _SMALLEST_HOME:
            candidate.prior = max(
                candidate.prior, max(each.prior for each in candidates if each is not candidate) + 2
            )
            return


def _put_towns_before_their_areas(candidates: list[Candidate]) -> None:
    """Genève is the city rather than the canton. The labels, which allow 30 km or more, cannot teach that."""
    for area in candidates:
        if area.place.kind in ("region", "district"):
            for town in candidates:
                if town.place.region == area.place.region and is_namesake(town.place, area.place):
                    town.prior = max(town.prior, area.prior)
                    area.prior = town.prior - 4
                elif town.place.kind == "capital" and town.place.country == area.place.country:
                    area.prior = min(area.prior, town.prior - 1.5)  # Washington
