"""Imported streets, buildings, hamlets and small features. Each needs support from its town or the focus."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from shared.geo import Point
from shared.geoparser.areas import Area, kilometres
from shared.geoparser.cues import GIVEN_NAMES
from shared.geoparser.gazetteer import Landmark, Landmarks
from shared.geoparser.keys import SEQUEL, key_of, key_words
from shared.geoparser.landmark_support import TOWN_RADIUS_KM, Anchor, Support
from shared.geoparser.lexicon import CACHE_SIZE, FREQUENT_NAME, Lexicon
from shared.geoparser.protocol import Mention
from shared.geoparser.spotting import CAPITALS, without_addresses
from shared.geoparser.streets import ADDRESS_GAP, EARLIER, claim_of, is_town

# The words that a language writes in lower case at the head of such a name.
_HEADS = {
    "fr": "rue ruelle avenue boulevard quai place chemin route impasse allée promenade passage sentier faubourg "
    "cours pont parc jardin square château église chapelle cathédrale temple abbaye tour palais gare hôtel musée "
    "théâtre hôpital collège école port lac mont col val vallée bois forêt moulin ferme",
    "it": "via viale vicolo piazza piazzale corso largo calle campo riva fondamenta ponte parco castello chiesa "
    "basilica duomo torre palazzo stazione teatro museo ospedale porto porta lago monte passo val valle",
}
_GERMAN_STREETS = ("strasse", "str", "gasse", "weg")
_WORD_REST = r"[^\W_]{0,40}+(?:(?:[¬\xad]\s?|-\n(?=[a-z]))[^\W_]{1,30}+)?+"  # perhaps broken over lines
_NEXT_WORD = re.compile(rf"(?:\. ?|[ \xa0\n'’-]{{1,2}})([^\W_]{_WORD_REST})")
_LINE_BREAK = re.compile(r"[¬\xad]\s?|-\n")
_WORD_BEFORE = re.compile(r"(\w{1,20})\.?[\s'’]\Z")
_START = attrgetter("start")
_MOST_WORDS = 8
_SHORTEST_WORD = 4
_EVERYDAY = 4.0  # on the Zipf scale
_SIZEABLE = 20_000  # people
_MENTIONS_AROUND = 10  # on each side
_ELSEWHERE_KM = 30
_CLAIM_OF_FOCUS = 0.6  # as much as that of a town named a sentence away
# Set by hand: no labelled set has such places.
_SCORE_IN_AN_ADDRESS, _SCORE_OTHERWISE = 0.9, 0.7


class LandmarkFinder:
    """For one language."""

    def __init__(self, look_up: Callable[[str], Landmarks], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._look_up = lru_cache(CACHE_SIZE)(look_up)
        self._support = Support(self._look_up)
        self._opening = lru_cache(CACHE_SIZE)(self._read_opening)
        heads = "".join(rf"|{head}\b" for head in _HEADS.get(lexicon.lang, "").split())
        self._first_word = re.compile(rf"\b(?:[{CAPITALS}]{_WORD_REST}{heads})")

    def added_to(
        self,
        mentions: list[Mention],
        text: str,
        earlier: Sequence[Mention],
        focus: Point | None,
        area: Area | None,
    ) -> list[Mention]:
        """The text's mentions with its landmarks, which take the place of names within theirs."""
        found = [each for each in self._find(text, mentions, earlier, focus) if not area or area.holds(each)]
        if not found:
            return mentions
        return sorted([*found, *(each for each in mentions if not _overlapping(found, each))], key=_START)

    def _find(
        self, text: str, mentions: list[Mention], earlier: Sequence[Mention], focus: Point | None
    ) -> Iterator[Mention]:
        far = [
            Anchor(Point(town.lon, town.lat), claim_of(town, EARLIER, focus))
            for town in filter(is_town, earlier)
        ]
        far += [Anchor(focus, _CLAIM_OF_FOCUS)] if focus else []
        taken = 0
        for start, end, key in self._spot(without_addresses(text)):
            if start < taken:
                continue
            at = bisect(mentions, start, key=_START)
            near = mentions[max(0, at - _MENTIONS_AROUND) : at + _MENTIONS_AROUND]
            mention = self._place(text, start, end, key, near, far, focus)
            if mention and all(_gives_way(other, mention) for other in near):
                taken = end
                yield mention

    def _spot(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The longest known name that starts at each word."""
        opening = self._opening
        for first in self._first_word.finditer(text):
            if not (known := opening(first[0])):
                continue
            (key, listing), end = known, first.end()
            longest = (end, key) if listing.entries else None
            for _ in range(_MOST_WORDS):
                word = _NEXT_WORD.match(text, end) if listing.sequels else None
                if not word or (last := key_of(word[1]))[:SEQUEL] not in listing.sequels:
                    break
                key, end = key + last, word.end()
                listing = self._look_up(key)
                longest = (end, key) if listing.entries else longest
            if longest:
                yield first.start(), *longest

    def _read_opening(self, word: str) -> tuple[str, Landmarks] | None:
        listing = self._look_up(key := key_of(word))
        return (key, listing) if listing.entries or listing.sequels else None

    def _place(
        self,
        text: str,
        start: int,
        end: int,
        key: str,
        near: list[Mention],
        far: list[Anchor],
        focus: Point | None,
    ) -> Mention | None:
        written, namesakes = text[start:end], self._look_up(key)
        if written.islower() or any(entry.form == "never" for entry in self._lexicon.look_up(key).entries):
            return None
        words = _words_of(written)
        anchors = far + [
            Anchor(
                Point(town.lon, town.lat),
                claim_of(town, town.start - end, focus),
                0 <= town.start - end <= ADDRESS_GAP,
            )
            for town in filter(is_town, near)
            if not town.is_street and (town.end <= start or town.start >= end)
        ]
        addressed = self._named_after_its_town(words, namesakes) or self._support.by_address(key, anchors)
        landmark = addressed or self._support.by_claims(key, anchors, self._is_everyday(words))
        if not landmark or not self._sounds_like_it(text, start, end, landmark, bool(addressed)):
            return None
        name = self._lexicon.spell(landmark.spellings, written)
        score = _SCORE_IN_AN_ADDRESS if addressed else _SCORE_OTHERWISE
        point = landmark.lon, landmark.lat
        return Mention(
            start, end, written, name, *point, "point", score, landmark.id, landmark.country, is_landmark=True
        )

    def _named_after_its_town(self, words: list[str], namesakes: Landmarks) -> Landmark | None:
        """Schloss Vaduz. A street is named after the town that it leads to."""
        listing = self._lexicon.look_up(words[-1])
        towns = listing.entries if len(words) > 1 else ()
        found = {
            landmark
            for town in towns
            if town.form == "main" and town.place.kind in ("town", "capital")
            if listing.word.frequency < _EVERYDAY or town.place.population > _SIZEABLE
            for landmark in namesakes.around(town.place, TOWN_RADIUS_KM)[:1]
            if landmark.kind != "street"
        }
        return found.pop() if len(found) == 1 else None

    def _is_everyday(self, words: list[str]) -> bool:
        return all(self._lexicon.look_up(word).word.is_common for word in words)

    def _sounds_like_it(
        self, text: str, start: int, end: int, landmark: Landmark, is_addressed: bool
    ) -> bool:
        """Hamlets and inns are called Müller, Sonne or La Croix. Such a name needs a word that points to a place."""
        lexicon, written = self._lexicon, text[start:end]
        before = _WORD_BEFORE.search(text, max(0, start - 22), start)
        cue = lexicon.cues.get(key_of(before[1])) if before else None
        if cue in ("title", "peer") or text[start - 1 : start] == "-":
            return False
        own = [word for word in _words_of(written) if word not in lexicon.function_words]
        if len(own) > 1:
            is_doubtful = own[0] in GIVEN_NAMES or (landmark.kind == "feature" and self._is_everyday(own))
            return not is_doubtful or is_addressed or cue == "locative" or landmark.kind == "listed"
        if not own or len(own[-1]) < _SHORTEST_WORD or text.startswith("-", end):
            return False
        if before and before[1].istitle() and not cue and before[1].lower() not in lexicon.function_words:
            return False  # a surname
        word = lexicon.look_up(own[-1]).word
        is_pointed_to = cue in ("locative", "settlement", "landform")
        if landmark.kind == "street" and own[-1].endswith(_GERMAN_STREETS):
            return is_addressed or not word.is_common
        if word.is_common or word.frequency_abroad > FREQUENT_NAME:
            if landmark.kind == "listed":
                return is_addressed or is_pointed_to
            return is_addressed and landmark.kind != "feature"
        return is_addressed or is_pointed_to or landmark.kind == "listed"


def _words_of(written: str) -> list[str]:
    return key_words(_LINE_BREAK.sub("", written))


def _gives_way(other: Mention, landmark: Mention) -> bool:
    """To a longer name, or to one that its address confirms: "Steg, Triesenberg" is not the Steg in Valais."""
    if other.end <= landmark.start or other.start >= landmark.end:
        return True
    if other.score == 1 and other.end - other.start >= landmark.end - landmark.start:  # a correction
        return False
    if (other.start, other.end) == (landmark.start, landmark.end) and not other.is_street:
        is_elsewhere = other.scale == "point" and kilometres(other, landmark) > _ELSEWHERE_KM
        return is_elsewhere and landmark.score == _SCORE_IN_AN_ADDRESS
    return landmark.start <= other.start and other.end <= landmark.end


def _overlapping(found: list[Mention], mention: Mention) -> bool:
    at = bisect(found, mention.end - 1, key=_START)
    return at > 0 and found[at - 1].end > mention.start
