"""Find every run of words that the gazetteer knows, whether or not it means a place here."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shared.geoparser.keys import key_of
from shared.geoparser.lexicon import CACHE_SIZE, Lexicon

_CAPITALS = "".join(filter(str.isupper, map(chr, [*range(0x530), *range(0x1E00, 0x2000)])))
_LETTER = r"[^\W\d_]"
_LETTERS = rf"{_LETTER}{{0,40}}+(?:[\u0300-\u036f]{_LETTER}{{0,40}}+){{0,6}}+"
_LINE_BREAK = rf"(?:[¬\xad]\s{{0,3}}|- ?\r?\n|- (?=[a-z]))(?![{_CAPITALS}]){_LETTER}{{1,30}}+"
_WORD_REST = rf"{_LETTERS}(?:{_LINE_BREAK})?+"
_ABBREVIATION_DOT = rf"\.(?:(?<=St\.|Mt\.|Ft\.|ST\.)|(?<=Ste\.)|(?<!{_LETTER}{{2}}\.))[ -]?"
_GAP = rf"(?:[-¬]\n|[ \xa0\n'’-]|{_ABBREVIATION_DOT})"
_PARTICLE = (
    "(?:d[eiuao]?|de[lsrnm]|dell[ae]?|d[ao]s|l[aeo]?|l[eèo]s|sur|sous|en|aux?|et|of|the|on|upon|and|"
    "am|an|im|in|bei|ob|sul|nell?|al|el|es|y)"
)
# Every repeat is bounded, which keeps both the search linear and the cache's keys short.
_PHRASE = re.compile(
    rf"[#{_CAPITALS}]{_WORD_REST}(?:{_GAP}(?:{_PARTICLE}[ \n'’-]){{0,2}}[{_CAPITALS}]{_WORD_REST}){{0,15}}"
)
_WORD = re.compile(rf"{_LETTER}{_WORD_REST}")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{0,64}@[\w@.-]+", re.IGNORECASE)
_LONGEST_NAME = 7  # words


class Match(NamedTuple):
    """A name within a phrase."""

    start: int
    end: int
    key: str
    repair: str  # empty if the spelling needed none


def without_addresses(text: str) -> str:
    """Blank out URLs, handles and e-mail addresses, keeping every offset."""
    if "://" in text or "@" in text or "www." in text:
        return _ADDRESS.sub(lambda address: " " * len(address[0]), text)
    return text


class Spotter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._matches = lru_cache(CACHE_SIZE)(self._read_phrase)

    def spot(self, text: str) -> Iterator[tuple[int, int, Match]]:
        """Each name's offsets in the text. The longest name wins, from left to right."""
        for phrase in _PHRASE.finditer(text):
            for match in self._matches(phrase[0]):
                start = phrase.start()
                end = start + match.end
                if not (text[end : end + 1].isdigit() or text[end : end + 1] == "_"):
                    yield start + match.start, end, match

    def _read_phrase(self, phrase: str) -> tuple[Match, ...]:
        words = [Match(*word.span(), key_of(word[0]), "") for word in _WORD.finditer(phrase)]
        matches = []
        taken = 0
        for index, word in enumerate(words):
            may_open = phrase[word.start].isupper() or phrase[word.start - 1 : word.start] == "#"
            if word.start < taken or not may_open:
                continue
            match = self._longest(words[index : index + _LONGEST_NAME]) or self._mended(word)
            if match:
                matches.append(match)
                taken = match.end
        return tuple(matches)

    def _longest(self, words: list[Match]) -> Match | None:
        longest = None
        key = ""
        for word in words:
            key += word.key
            if self._lexicon.entries(key):
                longest = Match(words[0].start, word.end, key, "")
            if word is words[-1] or not self._lexicon.opens_longer_name(key):
                break
        return longest

    def _mended(self, word: Match) -> Match | None:
        mended = self._lexicon.mend(word.key)
        return Match(word.start, word.end, *mended) if mended else None
