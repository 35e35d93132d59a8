"""The places that a name may mean, ranked before the text is read."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from shared.geo import Point
from shared.geoparser.areas import kilometres
from shared.geoparser.gazetteer import SCALES, Entry, Place
from shared.geoparser.weights import Features, Linear

# A town takes its name from the area around it when it has this share of the area's people.
_NAMESAKE_SHARE = 0.02


class Setting(NamedTuple):
    """What is known of a text beside its words."""

    lang: str
    focus: Point | None
    is_old: bool


class Candidate(Struct, gc=False):
    entry: Entry
    place: Place
    prior: float
    cell: tuple[int, int]  # on a grid of one degree


def size_of(place: Place) -> float:
    """0 for ten thousand people, 2 for a million."""
    return math.log10(place.population + 300) - 4


def prior_features(entry: Entry, setting: Setting) -> Features:
    place = entry.place
    size = size_of(place)
    features = {"size": size, place.kind: 1.0}
    is_at_home = setting.lang in place.languages.split()
    if is_at_home:
        features["speaks the language"] = 1
    if entry.form == "other":
        # A great city goes by many names. A village's other names are mostly noise.
        features["other name at home" if is_at_home else "other name abroad"] = 1
        features["size, other name"] = size
    if setting.focus and place.kind != "country":
        features["distance"] = math.log10(kilometres(setting.focus, place) + 30) - 3
    return features


def rank(entries: Sequence[Entry], setting: Setting, weights: Linear) -> list[Candidate]:
    candidates = []
    for entry in entries:
        place = entry.place
        prior = weights.weigh(prior_features(entry, setting))
        candidates.append(Candidate(entry, place, prior, (round(place.lon), round(place.lat))))
    if len(candidates) > 1:
        _put_towns_before_their_areas(candidates)
        candidates.sort(key=lambda candidate: -candidate.prior)
    return candidates


def is_namesake(town: Place, area: Place) -> bool:
    return (
        SCALES[town.kind] == "point"
        and area.kind != "country"
        and area.contains(town)
        and town.population >= _NAMESAKE_SHARE * area.population
    )


def _put_towns_before_their_areas(candidates: list[Candidate]) -> None:
    """Genève is the city rather than the canton. The labels, which allow 30 km or more, cannot teach that."""
    for area in candidates:
        if area.place.kind in ("region", "district"):
            for town in candidates:
                if is_namesake(town.place, area.place):
                    town.prior = max(town.prior, area.prior)
                    area.prior = town.prior - 4
