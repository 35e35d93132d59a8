"""Finding the place that a member names, under any of its names, with or without a typing slip."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pulsemap.bots.mapbot.members.dot_index import DotIndex, Scope
from pulsemap.shared.geoparser.areas import kilometres, town_radius_km
from pulsemap.shared.geoparser.gazetteer import SCALES, Gazetteer, GazetteerEntry, Place
from pulsemap.shared.messaging.pulse import PulsePlace

_NEAR_KM = 10
_SEAT_SHARE = 0.05  # of an area's people, for a town of the same name to be its seat
_SAME_KM = 3
_SHORTEST_WITH_SLIP = 4
_SHORTEST_WITH_TWO_SLIPS = 8
_FEWEST_PEOPLE_WITH_SLIP = 5000  # nearly every word is one slip away from some village


class WeightedScope(NamedTuple):
    weight: float
    scope: Scope
    dots: int
    place: Place | None = None  # None for a place that only the map knows


class AskedPlaceFinder:
    def __init__(self, gazetteer: Gazetteer, index: DotIndex) -> None:
        self.gazetteer = gazetteer
        self._index = index

    def named(self, key: str) -> list[WeightedScope]:
        """Return the places with this name, the likeliest first. The map's dots count, as well as a place's size."""
        entries = self.gazetteer.entries(key)
        on_map = self._index.places_named(key)
        found = [self._from_gazetteer(entry, on_map) for entry in entries if entry.form != "qualifier"]
        for place in on_map:
            if all(kilometres(place, each.scope.centre) > _SAME_KM for each in found):
                dots = self._index.count_at(place, 1000)
                radius = _NEAR_KM if place.scale == "point" else 0
                found.append(WeightedScope(6 + _weight_of_dots(dots), Scope(place, radius), dots))
        # A town is meant before the canton that is named after it, even if the canton has more dots.
        found = _best_first(found)
        return sorted(found, key=lambda each: not _is_seat(each.place, found[0].place))

    def nearly_named(self, key: str) -> list[WeightedScope]:
        if len(key) < _SHORTEST_WITH_SLIP:
            return []
        slips = 2 if len(key) >= _SHORTEST_WITH_TWO_SLIPS else 1
        on_map = process.extract(key, self._map_keys, scorer=OSA.distance, score_cutoff=slips)
        keys = {other for other, *_ in on_map} | set(filter(self.gazetteer.entries, _one_slip_from(key)))
        return _best_first(
            each._replace(weight=each.weight - 2 * OSA.distance(key, other))
            for other in sorted(keys)
            for each in self.named(other)
            if each.dots or (each.place and each.place.population >= _FEWEST_PEOPLE_WITH_SLIP)
        )

    def inside(self, candidates: Sequence[WeightedScope], area_key: str) -> list[WeightedScope] | None:
        """Keep the candidates in the area with this name or code. None if there is no such area."""
        entries = self.gazetteer.entries(area_key)
        areas = [each.place for each in entries if each.place.kind in ("country", "region", "district")]
        if not areas:
            return None
        return [
            each for each in candidates if not each.place or any(area.contains(each.place) for area in areas)
        ]

    @cached_property
    def _map_keys(self) -> list[str]:
        return self._index.keys()

    def _from_gazetteer(self, entry: GazetteerEntry, on_map: list[PulsePlace]) -> WeightedScope:
        place = entry.place
        centre = PulsePlace(entry.spellings.partition("|")[0], place.lon, place.lat, SCALES[place.kind])
        area = {"country": place.country, "region": place.region, "district": place.district}.get(
            place.kind, ""
        )
        is_town = place.kind in ("town", "capital")
        radius = max(_NEAR_KM, round(town_radius_km(place.population) * is_town))
        scope = Scope(centre, radius if centre.scale == "point" and not area else 0, area, place.country)
        dots = self._index.count_at(centre, 1000)
        weight = math.log10(place.population + 100) + 1.5 * (is_town or place.kind == "country")
        is_used = any(kilometres(each, place) <= _SAME_KM for each in on_map)  # by the posts, under this name
        weight += 2 if is_used or entry.form == "main" else 0
        return WeightedScope(weight + _weight_of_dots(dots), scope, dots, place)


def _is_seat(town: Place | None, area: Place | None) -> bool:
    if not town or not area or area.kind == "country" or SCALES[town.kind] != "point":
        return False
    return area.contains(town) and town.population >= _SEAT_SHARE * area.population


def _weight_of_dots(dots: int) -> float:
    return 1 + math.log10(dots) / 2 if dots else 0


def _best_first(candidates: Iterable[WeightedScope]) -> list[WeightedScope]:
    return sorted(candidates, key=lambda each: -each.weight)


def _one_slip_from(key: str) -> Iterator[str]:
    for cut in range(len(key) + 1):
        start, rest = key[:cut], key[cut:]
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]
        for letter in ascii_lowercase:
            yield start + letter + rest
            yield start + letter + rest[1:]
