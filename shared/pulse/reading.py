"""From the text of a post to pulses and places."""

import re
from functools import lru_cache

from shared.geo import Scale
from shared.pulse.closing_line import read_closing_line
from shared.pulse.defusing import restore
from shared.pulse.model import Geopulse, Place, Pulse
from shared.pulse.tags import GEOCODING, POINT, hashtags, is_reserved, read_point
from shared.pulse.writing import DASH

_MARK = re.compile(rf"#(?<!\S#){GEOCODING}(?=\s)", re.IGNORECASE)
_POINT_TAG = re.compile(rf"#{POINT}")
_LINK_LINE = re.compile(r"https?://\S+", re.IGNORECASE)
_SCALES: dict[str, Scale] = {"#region": "region", "#country": "country"}
_NO_FACTS = Pulse("")


def read_pulse(text: str) -> Pulse:
    """Any post is a pulse. Most people's simply have no key or facts."""
    text = text.strip()
    above, _, last = text.rpartition("\n")
    facts = read_closing_line(last, cited=f"\n{DASH}" in above)
    if facts:
        text = above.rstrip()

    link = citation = None
    above, _, last = text.rpartition("\n")
    if above and _LINK_LINE.fullmatch(last):
        link, text = last, above.rstrip()
        above, _, last = text.rpartition("\n")
    if facts and above and last.startswith(DASH):
        citation, text = restore(last.removeprefix(DASH)), above.rstrip()

    facts = facts or _NO_FACTS
    entities = facts.entities
    if in_text := hashtags(text):
        entities = tuple(dict.fromkeys([*in_text, *entities]))
    if entities:
        entities = tuple(tag for tag in entities if not is_reserved(tag))
    return Pulse(restore(text), citation, link, facts.date, facts.key, facts.event, entities)


def is_geopulse(text: str) -> bool:
    """Whether the post is meant as a geopulse, well formed or not."""
    mark = _MARK.search(text)
    return mark is not None and _POINT_TAG.search(text, mark.end()) is not None


def read_geopulse(text: str) -> Geopulse | None:
    """None unless all that follows the last #geocoding is well-formed places."""
    marks = list(_MARK.finditer(text))
    if not marks:
        return None
    places = []
    for line in text[marks[-1].end() :].strip().split("\n"):
        place = _read_place(line)
        if place is None:
            return None
        places.append(place)
    return Geopulse(read_pulse(text[: marks[-1].start()]), tuple(dict.fromkeys(places)))


@lru_cache(maxsize=100_000)
def _read_place(line: str) -> Place | None:
    words = line.split()
    scale = _SCALES[words.pop().lower()] if words and words[-1].lower() in _SCALES else "point"
    match words:
        case [*name, tag, coordinates] if len(tag) > 1 and tag[0] == coordinates[0] == "#":
            point = read_point(coordinates[1:])
            if point and not any(_POINT_TAG.match(word) for word in name):
                return Place(restore(" ".join(name)) or tag[1:], point.lon, point.lat, scale)
    return None
