"""What the words on each side say about a name."""

import re
from functools import lru_cache

from shared.geoparser.cues import CUES
from shared.geoparser.keys import key_of
from shared.geoparser.lexicon import CACHE_SIZE, FUNCTION_WORD_FREQUENCY, Lexicon
from shared.geoparser.weights import Linear

# The marks up to the next word, and that word. It reads backwards as well, on reversed text.
_NEIGHBOUR = re.compile(r"([^\w\u0300-\u036f]{0,6})([\w\u0300-\u036f]{0,24})")
_REACH = 30
_AREA_PHRASE = re.compile(r"(\w+)\s(?:(?:of|de|du|di|del|von)\s|d['’])?$")


class Context:
    def __init__(self, lexicon: Lexicon, weights: Linear) -> None:
        self._lexicon = lexicon
        self._weights = weights
        self._cues = CUES.get(lexicon.lang, {})
        self._weigh_side = lru_cache(CACHE_SIZE)(self._side_weight)

    def weigh(self, text: str, start: int, end: int, sort: str) -> float:
        """`sort` is the name's. An article goes with a country, for one, and not with a town."""
        before, after = _neighbours(text, start, end)
        return self._weigh_side("before", *before, sort) + self._weigh_side("after", *after, sort)

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """Whether no title or other name touches it."""
        (gap_before, before), (gap_after, after) = _neighbours(text, start, end)
        before = before[::-1]
        touches_before = (
            gap_before in (" ", "-") and before[:1].isupper() and key_of(before) not in self._cues
        )
        touches_after = gap_after in (" ", "-") and after[:1].isupper()
        return not (touches_before or touches_after or self._cues.get(key_of(before)) in ("title", "street"))

    def flags(self, text: str, start: int, end: int, sort: str) -> list[str]:
        """The features that `weigh` adds up."""
        before, after = _neighbours(text, start, end)
        return self._side_flags("before", *before, sort) + self._side_flags("after", *after, sort)

    def announces_area(self, text: str, start: int) -> bool:
        """As in "canton de Berne" and "state of New York"."""
        phrase = _AREA_PHRASE.search(text, max(0, start - _REACH), start)
        return phrase is not None and self._cues.get(key_of(phrase[1])) == "area"

    def _side_weight(self, side: str, gap: str, spelling: str, sort: str) -> float:
        return self._weights.total(self._side_flags(side, gap, spelling, sort))

    def _side_flags(self, side: str, gap: str, spelling: str, sort: str) -> list[str]:
        marks = "".join(gap.split()).replace("’", "'").replace("#", "")
        if side == "before":
            spelling = spelling[::-1]
        mark = marks[:1] or ("space" if gap.strip("#") else "nothing")
        key = key_of(spelling)
        word, cue, lang = self._lexicon.word(key), self._cues.get(key), self._lexicon.lang
        shape = _shape(spelling)
        flags = [f"{side}: {mark}", f"{side}: {mark} {shape}", f"{side}: {mark} {shape}, {sort}"]
        if marks not in ("", ".", "'", "-", ","):
            return flags
        if cue:
            flags += [
                f"{side}: {mark} {cue}",
                f"{side}: {mark} {cue} {shape}",
                f"{side}: {mark} {cue} {lang}",
            ]
            flags.append(f"{side}: {cue}, {sort}")
        elif shape == "capitalised":
            kind = "given name" if word.is_given_name else "common word" if word.is_common else "name"
            flags += [
                f"{side}: {mark} {kind}",
                f"{side}: {mark} {kind} {lang}",
                f"{side}: {mark} {kind}, {sort}",
            ]
            if word.is_surname:
                flags += [f"{side}: {mark} surname", f"{side}: {mark} surname {lang}"]
        if word.frequency >= FUNCTION_WORD_FREQUENCY and mark in ("space", "'"):
            flags += [f"{side}: {lang} {word.spelling}", f"{side}: {lang} {word.spelling}, {sort}"]
        return flags


def _neighbours(text: str, start: int, end: int) -> tuple[tuple[str, str], tuple[str, str]]:
    before = _NEIGHBOUR.match(text[max(0, start - _REACH) : start][::-1])
    after = _NEIGHBOUR.match(text, end)
    assert before  # the pattern matches even an empty string
    assert after
    return (before[1], before[2]), (after[1], after[2])


def _shape(word: str) -> str:
    if not word:
        return "edge"
    if word[0].isdigit():
        return "number"
    if word[0].isupper():
        return "initial" if len(word) == 1 else "capitalised"
    return "lower case"
