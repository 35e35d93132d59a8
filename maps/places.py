"""The table of places, which is all that the page needs to draw its first frame."""

from collections import Counter
from typing import get_args

from maps.features import Feature
from maps.folder import SiteFolder
from maps.packing import pack
from shared.geo import Scale

STEPS_PER_DEGREE = 100_000  # about a metre


class Places:
    """Numbered in order of arrival, so that new places change no older segment."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, int, Scale], int] = {}
        self._counts: list[int] = []
        self._name_uses: Counter[tuple[int, str]] = Counter()

    def number_of(self, feature: Feature) -> int:
        east = round((feature.lon + 180) * STEPS_PER_DEGREE)
        north = round((feature.lat + 90) * STEPS_PER_DEGREE)
        number = self._numbers.setdefault((east, north, feature.scale), len(self._numbers))
        if number == len(self._counts):
            self._counts.append(0)
        if feature.place:
            self._name_uses[number, feature.place] += 1
        return number

    def count_geopulse(self, number: int) -> None:
        self._counts[number] += 1

    def write(self, folder: SiteFolder) -> dict[str, object]:
        """Write the names, which can arrive later, and return the rest of the table."""
        names = [""] * len(self._counts)
        for (number, name), _ in self._name_uses.most_common():
            names[number] = names[number] or name
        scales = get_args(Scale)
        return {
            "stepsPerDegree": STEPS_PER_DEGREE,
            "east": pack([east for east, _, _ in self._numbers]),
            "north": pack([north for _, north, _ in self._numbers]),
            "scaleNames": scales,
            "scales": pack([scales.index(scale) for _, _, scale in self._numbers]),
            "counts": pack(self._counts),
            "names": folder.add_data("names", names),
        }
