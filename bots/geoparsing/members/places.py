"""The places in a member's post, and those that a member names in an answer."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pulsemap.bots.geoparsing.found_places import places_of, sure_country
from pulsemap.bots.geoparsing.members.wording import cues, plain_words
from pulsemap.shared.geo.point import Point, Scale
from pulsemap.shared.geoparser import Geoparser, Mention
from pulsemap.shared.geoparser.diagnostics.explanation import Explanation
from pulsemap.shared.geoparser.gazetteer import SCALES
from pulsemap.shared.geoparser.protocol import Namesake
from pulsemap.shared.messaging.members import MAP_TAG, own_words
from pulsemap.shared.messaging.platform import Post
from pulsemap.shared.messaging.pulse import PulsePlace
from pulsemap.shared.messaging.pulse.escape import escape_name
from pulsemap.shared.text.excerpt import Span
from pulsemap.shared.text.fold import fold
from pulsemap.shared.text.language import detect_language

_SURE = 0.75  # the least chance at which a reading is taken without asking
_RIVAL = 0.25  # a namesake elsewhere with this chance makes a name doubtful
_CLEAR_LEAD = 1.0  # in log odds, of a bare name's likeliest place over its namesakes
_ORDINALS = ("first", "second", "third")  # the cues for each choice that a question offers
_MAX_WORDS = 8  # of a place's name with its areas
_NOT_IN_NAMES = re.compile(r"[^\w\s,.'()-]|_")
_MAP_TAG = re.compile(rf"[#＃]{MAP_TAG}\b", re.IGNORECASE)


class Doubt(NamedTuple):
    name: str
    choices: list[PulsePlace]
    mentions: tuple[Span, ...]


class Found(NamedTuple):
    sure: list[PulsePlace]
    doubt: Doubt | None  # the first doubtful name; any others are left out


def dot(name: str, lon: float, lat: float, scale: Scale) -> PulsePlace:
    """Make a place with the precision of a geopulse, so that it equals itself when it is read back."""
    return PulsePlace(name, round(lon, 4), round(lat, 4), scale)


def is_same_spot(first: PulsePlace, second: PulsePlace) -> bool:
    return dot("", first.lon, first.lat, first.scale) == dot("", second.lon, second.lat, second.scale)


def one_per_spot(places: Iterable[PulsePlace]) -> list[PulsePlace]:
    """Merge the places that are at one spot into the first of them."""
    merged: dict[PulsePlace, PulsePlace] = {}
    for place in places:
        spot = dot("", place.lon, place.lat, place.scale)
        first = merged.get(spot, place)
        mentions = tuple(sorted({*first.mentions, *place.mentions}))
        merged[spot] = replace(first, mentions=mentions, is_checked=first.is_checked or place.is_checked)
    return list(merged.values())


class MemberPlaceReader:
    def __init__(self, geoparser: Geoparser) -> None:
        self._geoparser = geoparser

    def in_post(self, post: Post, date: str | None = None) -> Found:
        """Find the places. Their mentions are spans of the post's text."""
        text = _MAP_TAG.sub(lambda tag: " " * len(tag[0]), own_words(post.text))
        lang = detect_language(text, expected=post.lang)
        doubtful = list(filter(_is_doubtful, self._geoparser.explain(text, lang=lang, date=date)))
        starts = {each.start for each in doubtful}
        mentions = self._geoparser.parse(text, lang=lang, date=date)
        sure = self._without_areas([each for each in mentions if each.start not in starts], text)
        return Found(sure, _doubt(doubtful) if doubtful else None)

    def meanings(self, words: str, lang: str) -> list[PulsePlace]:
        """Return the place that just these words name ("paris in texas"), or several if that is unclear."""
        # A look-up ignores signs and emoji, and an acronym is named as it was written.
        words = _NOT_IN_NAMES.sub("", words).strip(" ,.'")
        if not words or len(words.split()) > _MAX_WORDS:
            return []
        if namesakes := self._namesakes(words, lang):
            close = (each for each in namesakes if each.prior > namesakes[0].prior - _CLEAR_LEAD)
            return _one_per_region((each.place.region, _place_of(each)) for each in close)
        parts = re.sub(r"[()]|\b(?:in|en|im|nel|au|aux|dans)\b", ",", words).split(",")
        name, *areas = [part.strip() for part in parts if part.strip()] or [""]
        cuts = [(name[: gap.start()], [name[gap.end() :], *areas]) for gap in re.finditer(" ", name)]
        for own, around in [(name, areas), *reversed(cuts)]:
            if point := self._geoparser.locate(", ".join([own, *around])):
                there = (n for n in self._namesakes(own, lang) if Point(n.place.lon, n.place.lat) == point)
                return [next(map(_place_of, there), dot(own.title(), *point, "point"))]
        return []

    def in_answer(self, answer: Post, doubt: Doubt | None, lang: str) -> list[PulsePlace]:
        """Return the place that a member chose by number, by area or by name, or several if that is unclear."""
        words = cues("polite").sub(" ", plain_words(answer.text)).strip(" \n,.!)")
        if cues("negation").search(words):
            words = ""
        numbered = enumerate(zip(_ORDINALS, doubt.choices, strict=False), 1) if doubt else ()
        for number, (ordinal, choice) in numbered:
            if words == str(number) or cues(ordinal).fullmatch(words):
                return [choice]
        if words.isdecimal():
            return []
        words = cues("right").split(words)[-1].strip()
        words = re.sub(r"^(?:the one |in |at |en |a |im |nel )+", "", words)
        found = self.meanings(f"{fold(doubt.name)}, {words}", lang) if doubt and words else []
        if found := found or self.meanings(words, lang):
            return found
        sure, other_doubt = self.in_post(answer)
        return sure if words and len(sure) == 1 and not other_doubt else []

    def describe(self, place: PulsePlace, lang: str) -> str:
        """Name a place with its region and country: "Morges (Vaud, Switzerland)"."""
        namesake = self._namesake_at(place, lang)
        areas = self._geoparser.areas_around(place.name, namesake.place.id, lang)[-2:] if namesake else []
        around = ", ".join(area.name for area in areas if area.name != place.name)
        return escape_name(f"{place.name} ({around})" if around else place.name)

    def identified(self, place: PulsePlace, lang: str | None) -> PulsePlace:
        """Add the gazetteer's id and country to a place that is known only by its name and point."""
        if not (namesake := self._namesake_at(place, lang or "en")):
            return place
        known = namesake.place
        return replace(
            place, gazetteer_id=known.id, country=sure_country(known.id, place.scale, known.country)
        )

    def _namesake_at(self, place: PulsePlace, lang: str) -> Namesake | None:
        same = (each for each in self._namesakes(place.name, lang) if is_same_spot(_place_of(each), place))
        return next(same, None)

    def _namesakes(self, name: str, lang: str) -> list[Namesake]:
        return self._geoparser.namesakes(name.title() if name.islower() else name, lang)

    def _without_areas(self, mentions: Sequence[Mention], text: str) -> list[PulsePlace]:
        """In "Paris, Texas" the second name only tells which Paris is meant."""
        areas = {
            area.gazetteer_id
            for each in mentions
            for area in self._geoparser.areas_around(each.name, each.gazetteer_id, None)
        }
        # A street's name could be any words, and the bot repeats none of a member's own.
        own = (replace(each, end=each.start) if each.is_street else each for each in mentions)
        places = places_of((each for each in own if each.gazetteer_id not in areas), text)
        return [replace(each, lon=round(each.lon, 4), lat=round(each.lat, 4)) for each in places]


def _is_doubtful(reading: Explanation) -> bool:
    if reading.is_place < _SURE or not reading.candidates:
        return False
    first, *others = reading.candidates
    return reading.is_right < _SURE or any(
        each.chance > _RIVAL and each.area != first.area for each in others
    )


def _doubt(doubtful: Sequence[Explanation]) -> Doubt:
    reading = doubtful[0]
    mentions = tuple(
        (each.start, each.start + len(each.text)) for each in doubtful if each.text == reading.text
    )
    scales = {str(kind): scale for kind, scale in SCALES.items()}
    places = (
        (each.area, dot(each.name, each.lon, each.lat, scales[each.kind])) for each in reading.candidates
    )
    return Doubt(reading.text, _one_per_region(places), mentions)


def _one_per_region(places: Iterable[tuple[str, PulsePlace]]) -> list[PulsePlace]:
    """A member could not tell a town from its district, which has the same name and region."""
    first: dict[str, PulsePlace] = {}
    for region, place in places:
        first.setdefault(region, place)
    return list(first.values())[: len(_ORDINALS)]


def _place_of(namesake: Namesake) -> PulsePlace:
    return dot(namesake.name, namesake.place.lon, namesake.place.lat, SCALES[namesake.place.kind])
