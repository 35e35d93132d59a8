"""The line that names a place, and the lines in which a pulse passes on what its source says of places."""

import re
from functools import lru_cache

from shared.geo import Scale
from shared.pulse.defusing import defuse_name, restore
from shared.pulse.model import Given, Place
from shared.pulse.tags import POINT, name_tag, read_point, write_point

POINT_TAG = re.compile(rf"#{POINT}")
_SCALES: dict[str, Scale] = {"#region": "region", "#country": "country"}
_HERE, _FOCUS, _NO_PLACE, _IS = "#here ", "#focus ", "#noplace", " = "


@lru_cache(maxsize=100_000)
def write_place(place: Place) -> str:
    name = " ".join(place.name.split())
    tag = name_tag(name)
    line = f"#{tag} #{write_point(place.lon, place.lat)}"
    if tag != name:
        line = f"{defuse_name(name)} {line}"
    return line if place.scale == "point" else f"{line} #{place.scale}"


@lru_cache(maxsize=100_000)
def read_place(line: str) -> Place | None:
    words = line.split()
    scale = _SCALES[words.pop().lower()] if words and words[-1].lower() in _SCALES else "point"
    match words:
        case [*name, tag, coordinates] if len(tag) > 1 and tag[0] == coordinates[0] == "#":
            point = read_point(coordinates[1:])
            if point and not any(POINT_TAG.match(word) for word in name):
                return Place(restore(" ".join(name)) or tag[1:], point.lon, point.lat, scale)
    return None


def write_given(given: Given) -> list[str]:
    lines = [
        role + write_place(place) for role, place in ((_HERE, given.here), (_FOCUS, given.focus)) if place
    ]
    for words, place in given.names:
        lines.append(
            defuse_name(" ".join(words.split())) + _IS + (write_place(place) if place else _NO_PLACE)
        )
    return lines


def read_given(text: str) -> tuple[str, Given | None]:
    """The text without the lines of this kind that end it, and what they say."""
    here = focus = None
    names: list[tuple[str, Place | None]] = []
    while True:
        above, _, line = text.rpartition("\n")
        words, _, meaning = line.partition(_IS)
        if line.startswith(_HERE) and (place := read_place(line.removeprefix(_HERE))):
            here = place
        elif line.startswith(_FOCUS) and (place := read_place(line.removeprefix(_FOCUS))):
            focus = place
        elif meaning and ((place := read_place(meaning)) or meaning == _NO_PLACE):
            names.append((restore(words), place))
        else:
            return text, Given(here, focus, tuple(reversed(names))) if here or focus or names else None
        text = above
