"""Believing what a source says of its own places: a record's coordinates, and the names that an edition marks."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from shared.documents.model import Document, Mark
from shared.geoparser import Geoparser, Mention
from shared.geoparser.gazetteer import SCALES
from shared.pulse.model import Given, Place

_LARGE_CITY = 100_000  # inhabitants


def given_by(document: Document, geoparser: Geoparser) -> Given | None:
    if point := document.point:
        return Given(here=Place(document.place or f"{point.lat:.4f}, {point.lon:.4f}", *point))
    names: dict[str, Place | None] = {}
    # Places come last, so that they win where the same words are marked as both.
    for mark in sorted(document.marks, key=lambda mark: mark.kind == "place"):
        if place := _place_of(mark, geoparser):
            names[mark.text] = place
        elif mark.kind == "person" or _is_unknown_namesake(mark, geoparser, document.lang):
            names[mark.text] = None
        elif names.get(mark.text) is None:
            names.pop(mark.text, None)
    focus = geoparser.locate(document.focus) if isinstance(document.focus, str) else document.focus
    if not (names or focus):
        return None
    focus_name = document.focus if isinstance(document.focus, str) else "Focus"
    return Given(focus=focus and Place(focus_name, *focus), names=tuple(names.items()))


def narrowed(given: Given | None, text: str) -> Given | None:
    """Only what concerns this part of the document."""
    if given is None or not given.names:
        return given
    found = {words for *_, words, _ in _marked(given, text)}
    names = tuple(each for each in given.names if each[0] in found)
    return replace(given, names=names) if names or given.focus else None


def believe(given: Given | None, text: str, found: list[Mention]) -> list[Mention]:
    """The text's mentions, from those that the geoparser has found in it."""
    if given is None:
        return found
    if given.here:
        return [_mention(0, 0, "", given.here)]
    marked = list(_marked(given, text))
    is_marked = bytearray(len(text))
    for start, end, *_ in marked:
        is_marked[start:end] = b"\1" * (end - start)
    own = [_mention(start, end, text[start:end], place) for start, end, _, place in marked if place]
    others = [mention for mention in found if not all(is_marked[mention.start : mention.end])]
    # A longer name, such as New York where York is marked, stays the geoparser's.
    inside = {at for mention in others for at in range(mention.start, mention.end)}
    return sorted([*others, *(each for each in own if each.start not in inside)], key=lambda each: each.start)


def _marked(given: Given, text: str) -> Iterator[tuple[int, int, str, Place | None]]:
    """Each occurrence of the marked words, the longest of those that start together."""
    spaced = " ".join(text.split())
    names = {key: each for each in given.names if (key := " ".join(each[0].split())) and key in spaced}
    choices = (r"\s+".join(map(re.escape, words.split())) for words in sorted(names, key=len, reverse=True))
    for found in re.finditer(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", text) if names else ():
        yield *found.span(), *names[" ".join(found[0].split())]


def _place_of(mark: Mark, geoparser: Geoparser) -> Place | None:
    if mark.kind != "place":
        return None
    known = geoparser.place_at_url(mark.ref, mark.text) if mark.ref else None
    if known:
        return Place(known.name, *(mark.point or (known.lon, known.lat)), known.scale)
    return mark.point and Place(mark.text, *mark.point)


def _is_unknown_namesake(mark: Mark, geoparser: Geoparser, lang: str | None) -> bool:
    """Whether it refers to a place in GeoNames that the gazetteer lacks, so that any guess would be another.

    But GeoNames has several entries for an area or a large city, such as the town and its district.
    """
    if "geonames" not in (mark.ref or ""):
        return False
    likeliest = geoparser.namesakes(mark.text, lang or "en")[:1]
    return not any(
        SCALES[each.place.kind] != "point" or each.place.population >= _LARGE_CITY for each in likeliest
    )


def _mention(start: int, end: int, words: str, place: Place) -> Mention:
    name, lon, lat = place.name, round(place.lon, 4), round(place.lat, 4)
    return Mention(start, end, words, name, lon, lat, place.scale, 1, f"point:{lon},{lat}")
