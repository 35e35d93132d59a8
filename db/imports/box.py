"""An area between two meridians and two parallels."""

from typing import NamedTuple

from shared.geo import is_on_earth
from shared.geoparser.areas import Located


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def holds(self, place: Located) -> bool:
        return self.west <= place.lon <= self.east and self.south <= place.lat <= self.north

    def __str__(self) -> str:
        return ",".join(map(str, self))


def read_box(text: str) -> Box | None:
    """None if the text is not a list of numbers."""
    try:
        numbers = list(map(float, text.strip("[]() ").split(",")))
    except ValueError:
        return None
    if len(numbers) == len(Box._fields):
        box = Box(*numbers)
        if is_on_earth(*box[:2]) and is_on_earth(*box[2:]) and box.west < box.east and box.south < box.north:
            return box
    raise ValueError(f"{text} is not a box: write WEST,SOUTH,EAST,NORTH in degrees, as 9.47,47.05,9.64,47.27")
