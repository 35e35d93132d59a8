"""Features become rows: one for each geopulse, however many places it names."""

from array import array
from collections.abc import Iterable, Iterator

import msgspec

from maps.features import Card, Feature
from maps.places import Places


class Row(msgspec.Struct, gc=False):
    card: Card
    places: list[int]
    continues: int | None = None
    """The first row of the same post, when its features lie apart or differ in text."""


class RowMaker:
    """Numbers rows across all sources, and counts each post once: in all, and at each of its places."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._linked_places = array("I")
        self._link_starts = array("I", [0])
        self._continued_places: dict[int, set[int]] = {}
        self.geopulses = 0

    def rows(self, features: Iterable[Feature]) -> Iterator[Row]:
        """Take the features of one source: post ids mean nothing across sources."""
        first_rows: dict[str, int] = {}
        for run in _runs(features):
            number = len(self._link_starts) - 1
            first_row = first_rows.setdefault(run[0].post, number) if run[0].post else number
            row = Row(run[0].card, list(dict.fromkeys(map(self._places.number_of, run))))
            if len(run) > 1:
                row.card.entities = list(dict.fromkeys(tag for each in run for tag in each.card.entities))
            if first_row == number:
                self.geopulses += 1
            else:
                row.continues = first_row
                row.places = self._new_places(first_row, row.places)
            for place in row.places:
                self._places.count_geopulse(place)
            self._linked_places.extend(row.places)
            self._link_starts.append(len(self._linked_places))
            yield row

    def _new_places(self, first_row: int, places: list[int]) -> list[int]:
        start, end = self._link_starts[first_row : first_row + 2]
        known = self._continued_places.setdefault(first_row, set(self._linked_places[start:end]))
        new = [place for place in places if place not in known]
        known.update(new)
        return new


def _runs(features: Iterable[Feature]) -> Iterator[list[Feature]]:
    """Neighbouring features with the same post and text."""
    run: list[Feature] = []
    for feature in features:
        if run and not (
            feature.post and (feature.post, feature.card.content) == (run[0].post, run[0].card.content)
        ):
            yield run
            run = []
        run.append(feature)
    if run:
        yield run
