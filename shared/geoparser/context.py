"""What the words on each side say about a name."""

import re
from functools import lru_cache

from shared.geoparser.cues import CUES
from shared.geoparser.keys import key_of
from shared.geoparser.lexicon import CACHE_SIZE, Lexicon
from shared.geoparser.weights import Linear

# The marks up to the next word, and that word. It reads backwards as well, on reversed text.
_NEIGHBOUR = re.compile(r"(\W{0,6})(\w{0,24})")
_REACH = 30
_FUNCTION_WORD_FREQUENCY = 5.6
_AREA_PHRASE = re.compile(r"(\w+)\s(?:(?:of|de|du|di|del|von)\s|d['’])?$")


class Context:
    def __init__(self, lexicon: Lexicon, weights: Linear) -> None:
        self._lexicon = lexicon
        self._weights = weights
        self._cues = CUES.get(lexicon.lang, {})
        self._weigh_side = lru_cache(CACHE_SIZE)(lambda *side: weights.total(self._side_flags(*side)))

    def weigh(self, text: str, start: int, end: int) -> float:
        before, after = _neighbours(text, start, end)
        return self._weigh_side("before", *before) + self._weigh_side("after", *after)

    def flags(self, text: str, start: int, end: int) -> list[str]:
        """The features that `weigh` adds up."""
        before, after = _neighbours(text, start, end)
        return self._side_flags("before", *before) + self._side_flags("after", *after)

    def announces_area(self, text: str, start: int) -> bool:
        """As in "canton de Berne" and "state of New York"."""
        phrase = _AREA_PHRASE.search(text, max(0, start - _REACH), start)
        return phrase is not None and self._cues.get(key_of(phrase[1])) == "area"

    def _side_flags(self, side: str, gap: str, spelling: str) -> list[str]:
        marks = "".join(gap.split()).replace("’", "'")
        if side == "before":
            spelling = spelling[::-1]
        mark = marks[:1] or ("space" if gap else "nothing")
        key = key_of(spelling)
        word, cue, lang = self._lexicon.word(key), self._cues.get(key), self._lexicon.lang
        shape = _shape(spelling)
        flags = [f"{side}: {mark}", f"{side}: {mark} {shape}"]
        if marks not in ("", ".", "'", "-", ","):
            return flags
        if cue:
            flags += [
                f"{side}: {mark} {cue}",
                f"{side}: {mark} {cue} {shape}",
                f"{side}: {mark} {cue} {lang}",
            ]
        elif shape == "capitalised":
            kind = "given name" if word.is_given_name else "common word" if word.is_common else "name"
            flags += [f"{side}: {mark} {kind}", f"{side}: {mark} {shape} {lang}"]
            if word.is_surname:
                flags.append(f"{side}: {mark} surname")
        if word.frequency >= _FUNCTION_WORD_FREQUENCY and mark in ("space", "'"):
            flags.append(f"{side}: {lang} {word.spelling}")
        return flags


def _neighbours(text: str, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    before = _NEIGHBOUR.match(text[max(0, start - _REACH) : start][::-1])
    after = _NEIGHBOUR.match(text, end)
    assert before  # the pattern matches even an empty string
    assert after
    return before.groups(), after.groups()


def _shape(word: str) -> str:
    if not word:
        return "edge"
    if word[0].isdigit():
        return "number"
    if word[0].isupper():
        return "initial" if len(word) == 1 else "capitalised"
    return "lower case"
