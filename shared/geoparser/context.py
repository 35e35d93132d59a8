"""What the words on each side say about a name."""

import re
from functools import lru_cache
from typing import NamedTuple

from shared.geoparser.cues import LINKS
from shared.geoparser.lexicon import CACHE_SIZE, Lexicon, is_plain
from shared.geoparser.spotting import CAPITALS
from shared.geoparser.weights import Linear

_GAP = r"([^\w\u0300-\u036f]{0,6}+)"
_WORD = r"([\w\u0300-\u036f]{0,24}+)"
# The marks, the next word, and the last of the capitalised words that run on from it: "Lincoln High School".
_AFTER = re.compile(rf"{_GAP}(?:([{CAPITALS}]\w{{0,23}}+)(?: ([{CAPITALS}]\w{{1,23}}+)){{1,3}}+|{_WORD})")
_FREQUENT_NAME = 3.3  # on the Zipf scale
_REACH = 44
_SENTENCE = re.compile(r"[^.!?:\n]{0,100}")
_RUNNING_TEXT = re.compile(r"\b(?!(?:with|from|over|into|near|amid)\b)[a-z]{4}")
_SHORTEST_HEADLINE = 3  # spaces
_SOFT_MARKS = ("space", ".", "'", "-", ",", "nothing")  # over which a word still bears on the name


class Side(NamedTuple):
    """One side of a name, reduced to what matters."""

    side: str
    mark: str
    shape: str  # of the nearest word
    role: str = ""  # its cue, or for a capitalised word what else it is
    word: str = ""  # itself, if it is a function word
    beyond: str = ""  # the role of the word that governs it: "duke" in "duke of York"

    @property
    def claims_the_name(self) -> bool:
        """For a street, a brand, a peer or a ship: "Oxford Road", "Virginia Tech", "duc de Guise"."""
        if self.side == "after":
            return (
                self.role in ("street", "brand", "press")
                and self.mark == "space"
                and self.shape != "lower case"
            )
        if self.role == "genitive":
            return self.beyond.startswith(("street", "peer"))
        return self.role in ("peer", "vessel") and self.mark == "space"

    @property
    def may_be_a_surname(self) -> bool:
        return self.role in ("name", "frequent name", "rare name") and (self.mark, self.shape) == (
            "space",
            "capitalised",
        )

    @property
    def is_personal(self) -> bool:
        return self.role in ("title", "frequent name", "initial", "speech") and self.mark in ("space", ".")


UNREAD = Side("", "", "")


class Context:
    def __init__(self, lexicon: Lexicon, weights: Linear) -> None:
        self._lexicon = lexicon
        self._weights = weights
        links = "|".join(link[::-1] for link in LINKS.get(lexicon.lang, ())) or "(?!)"
        # It reads reversed text: the marks, the words that link ("de la"), and the word before those.
        self._before = re.compile(rf"{_GAP}(?:((?i:{links}))\b[ \n'’-]?(?:(?:{links})[ \n])?+)?+{_WORD}")
        self._read_before = lru_cache(CACHE_SIZE)(self._new_before)
        self._read_after = lru_cache(CACHE_SIZE)(self._new_after)
        self._describe = lru_cache(CACHE_SIZE)(self._new_description)
        self._weigh_alone = lru_cache(CACHE_SIZE)(lambda side: weights.total(_own_flags(side, lexicon.lang)))
        self.weigh = lru_cache(CACHE_SIZE)(self._weigh)

    def sides(self, text: str, start: int, end: int) -> tuple[Side, Side]:
        behind = text[start - _REACH : start] if start > _REACH else text[:start]
        words_before = self._before.match(behind[::-1]).groups("")  # type: ignore[union-attr]  # always matches
        words_after = _AFTER.match(text, end).groups("")  # type: ignore[union-attr]
        before, after = self._read_before(*words_before), self._read_after(*words_after)
        if "common word" in (before.role, after.role) and self._is_headline(text, start):
            # Its capitals say nothing.
            before = self._read_before(*map(self._in_running_text, words_before, (-1, -1, -1)))
            after = self._read_after(
                words_after[0], "", "", self._in_running_text(words_after[1] or words_after[3], 1)
            )
            before = before._replace(side="in a headline, before") if before.shape == "edge" else before
        return before, after

    def flags(self, side: Side, sort: str, use: str) -> list[str]:
        return _own_flags(side, self._lexicon.lang) + _joint_flags(side, self._lexicon.lang, sort, use)

    def _weigh(self, side: Side, sort: str, use: str) -> float:
        return self._weigh_alone(side) + self._weights.total(
            _joint_flags(side, self._lexicon.lang, sort, use)
        )

    def _new_before(self, gap: str, link: str, spelling: str) -> Side:
        if not link:
            return self._side("before", gap, spelling[::-1])
        shape, role, _ = self._describe(spelling[::-1])
        return self._side("before", gap, link[::-1], f"{role or 'other'} {shape}")

    def _new_after(self, gap: str, first: str, last: str, only: str) -> Side:
        return self._side("after", gap, first or only, last and self._describe(last)[1])

    def _side(self, side: str, gap: str, spelling: str, beyond: str = "") -> Side:
        marks = gap.replace("#", "").strip().replace("’", "'")
        mark = marks[:1] or (
            "line" if "\n" in gap and spelling[:1].isupper() else "space" if gap else "nothing"
        )
        shape, role, word = self._describe(spelling)
        if side == "before" and word and role in ("locative", "article"):
            shape = "lower case"  # "In" and "À" only open a sentence
        if mark not in _SOFT_MARKS or len(marks) > 1:
            return Side(side, mark + "—" * (len(marks) > 1 and marks[-1] in "-–—"), shape)
        return Side(
            side,
            mark,
            shape,
            role,
            word if mark in ("space", "'") else "",
            beyond if mark in ("space", "'") else "",
        )

    def _new_description(self, spelling: str) -> tuple[str, str, str]:
        """A word's shape, its role, and itself if it is a function word."""
        if not spelling:
            return "edge", "", ""
        if spelling[0].isdigit():
            return "number", "", ""
        lexicon, lower = self._lexicon, spelling.lower()
        key = lower if lower.isascii() else lexicon.key(spelling)
        cue = lexicon.cues.get(key, "")
        function_word = lower if lower in lexicon.function_words else ""
        if not spelling[0].isupper():
            return "lower case", cue, function_word
        if len(spelling) == 1 and not cue:
            return "capitalised", "initial", ""
        shape = "capitals" if spelling.isupper() and len(spelling) > 2 else "capitalised"
        return shape, cue or ("function word" if function_word else self._use_of(key)), function_word

    def _use_of(self, key: str) -> str:
        word = self._lexicon.look_up(key).word
        if not word.frequency:
            return "rare name"
        if is_plain(word):
            return "common word"
        return "frequent name" if word.frequency_abroad > _FREQUENT_NAME else "name"

    def _is_headline(self, text: str, start: int) -> bool:
        """Whether the sentence is in Title Case."""
        if self._lexicon.lang != "en":
            return False
        ahead = _SENTENCE.match(text, start)[0]  # type: ignore[index]  # always matches
        if _RUNNING_TEXT.search(ahead):
            return False
        sentence = _SENTENCE.match(text[max(0, start - 100) : start][::-1])[0][::-1] + ahead  # type: ignore[index]
        return sentence.count(" ") >= _SHORTEST_HEADLINE and not _RUNNING_TEXT.search(sentence)

    def _in_running_text(self, spelling: str, direction: int) -> str:
        is_common = self._describe(spelling[::direction])[1] in ("common word", "function word")
        return spelling.lower() if is_common else spelling


def _own_flags(side: Side, lang: str) -> list[str]:
    at = f"{side.side}: {side.mark}"
    flags = [at, f"{at} {side.shape}", f"{at} {side.shape} {lang}"]
    if side.role:
        flags += [f"{at} {side.role}", f"{at} {side.role} {side.shape}", f"{at} {side.role} {lang}"]
    if side.word:
        flags.append(f"{side.side}: {lang} {side.word}")
    if side.beyond:
        beyond = f"{side.side}: {side.role if side.side == 'before' else 'run'}, then {side.beyond}"
        flags += [beyond, f"{beyond} {lang}", f"{side.side}: further {side.beyond}"]
    return flags


def _joint_flags(side: Side, lang: str, sort: str, use: str) -> list[str]:
    """`sort` and `use` are the name's. An article goes with a country, for one, and not with a town."""
    at = f"{side.side}: {side.mark}"
    flags = [f"{at} {side.shape}, {sort}", f"{at} {side.shape}, a {use}"]
    if side.role:
        flags += [f"{at} {side.role}, {sort}", f"{at} {side.role}, a {use}"]
    if side.word:
        flags.append(f"{side.side}: {lang} {side.word}, {sort}")
    return flags
