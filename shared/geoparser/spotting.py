"""Find every run of words that the gazetteer knows, whether or not it means a place here."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from shared.geoparser.gazetteer import Entry
from shared.geoparser.lexicon import CACHE_SIZE, UNKNOWN, Lexicon
from shared.geoparser.mending import Mender

CAPITALS = "".join(filter(str.isupper, map(chr, [*range(0x530), *range(0x1E00, 0x2000)])))
_LETTER = r"[^\W\d_]"
_LETTERS = rf"{_LETTER}{{0,40}}+(?:[\u0300-\u036f]{_LETTER}{{0,40}}+){{0,6}}+"
_LINE_BREAK = rf"(?:[¬\xad]\s{{0,3}}|- ?\r?\n|- (?=[a-z]))(?![{CAPITALS}]){_LETTER}{{1,30}}+"
_WORD_REST = rf"{_LETTERS}(?:{_LINE_BREAK})?+"
_ABBREVIATION_DOT = rf"\.(?:(?<=St\.|Mt\.|Ft\.|ST\.)|(?<=Ste\.)|(?<!{_LETTER}{{2}}\.))[ -]?"
_GAP = rf"(?:[ \xa0\n'’]|[-¬]\n?|{_ABBREVIATION_DOT})"
_PARTICLE = (
    "(?:d[eiuao]?|de[lsrnm]|dell[ae]?|de[ig]l?i?|d[ao]s|l[aeo]?|l[eèo]s|su[rl]|sous|en|aux?|et|of|the|on|upon|"
    "under|and|am|an|im|in|bei|ob|nell?|al|el|es|y)"
)
# Every repeat is bounded, which keeps both the search linear and the cache's keys short.
_PHRASE = re.compile(
    rf"[#{CAPITALS}]{_WORD_REST}"
    rf"(?:(?:{_GAP}(?:{_PARTICLE}[ \n'’-]){{0,2}}[{CAPITALS}]|-[a-z]|(?<=[ai])['’]a){_WORD_REST}){{0,15}}+"
)
_WORD = re.compile(rf"{_LETTER}{_WORD_REST}")
_HUMP = re.compile(rf".{{3,}}?[a-zß-ÿ](?=[{CAPITALS}]..)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{0,64}@[\w@.-]+", re.IGNORECASE)
_LONGEST_NAME = 7  # words
_PART_OF_A_CODE = frozenset("0123456789_")


class Match(Struct, frozen=True, gc=False):
    """A name within a phrase."""

    start: int
    end: int
    key: str
    repair: str = ""  # empty if the spelling needed none


def without_addresses(text: str) -> str:
    """Blank out URLs, handles and e-mail addresses, keeping every offset."""
    if "://" in text or "@" in text or "www." in text:
        return _ADDRESS.sub(lambda address: " " * len(address[0]), text)
    return text


def _may_be_spaced_out(entry: Entry) -> bool:
    """Keys have no spaces, but "Madrid As" is not Madridas, the Lithuanian name."""
    return entry.form != "other" or not entry.spellings.isalpha()


class Spotter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._mend = lru_cache(CACHE_SIZE)(Mender(lexicon).mend)
        self._matches = lru_cache(CACHE_SIZE)(self._read_phrase)

    def spot(self, text: str) -> Iterator[tuple[int, int, Match]]:
        """Each name's offsets in the text. The longest name wins, from left to right."""
        leads, read = self._lexicon.leads, self._matches
        taken = 0
        for phrase in _PHRASE.finditer(text):
            start = phrase.start()
            if leads and text.endswith(leads, taken, start):
                start -= len(next(lead for lead in leads if text.endswith(lead, taken, start)))
                matches = read(text[start : phrase.end()])
            else:
                matches = read(phrase[0])
            for match in matches:
                taken = start + match.end
                if text[taken : taken + 1] not in _PART_OF_A_CODE:
                    yield start + match.start, taken, match

    def _read_phrase(self, phrase: str) -> tuple[Match, ...]:
        key = self._lexicon.key
        if phrase.isalpha():  # most are one word
            return self._one_word(phrase, Match(0, len(phrase), key(phrase)))
        words = [Match(*word.span(), key(word[0])) for word in _WORD.finditer(phrase)]
        matches: list[Match] = []
        for index, word in enumerate(words):
            is_capitalised = phrase[word.start].isupper() or phrase[word.start - 1 : word.start] == "#"
            if (matches and word.start < matches[-1].end) or not (is_capitalised or index == 0):
                continue
            if longer := self._several_words(phrase, words[index : index + _LONGEST_NAME]):
                matches.append(longer)
            elif is_capitalised:
                matches += self._one_word(phrase, word)
        return tuple(matches)

    def _several_words(self, phrase: str, words: list[Match]) -> Match | None:
        longest = None
        key = words[0].key
        for word in words[1:]:
            is_syllable = phrase[word.start - 1] in "-'’" and phrase[word.start].islower()
            if not (is_syllable or self._lexicon.opens_longer_name(key)):
                break
            key += word.key
            may_end = is_syllable or phrase[word.start].isupper()
            if may_end and any(map(_may_be_spaced_out, self._lexicon.entries(key))):
                longest = Match(words[0].start, word.end, key)
        return longest

    def _one_word(self, phrase: str, word: Match) -> tuple[Match, ...]:
        if self._lexicon.entries(word.key):
            return (word,)
        if mended := self._mend(word.key):
            return (Match(word.start, word.end - mended.surplus, mended.key, mended.repair),)
        hump = _HUMP.match(phrase, word.start, word.end)
        if not hump or self._lexicon.word(word.key) is not UNKNOWN:
            return ()
        # "GemeindeLyon", "#ParisMarathon"
        halves = (word.start, hump.end()), (hump.end(), word.end)
        parts = (Match(start, end, self._lexicon.key(phrase[start:end]), "split") for start, end in halves)
        return tuple(part for part in parts if self._lexicon.entries(part.key))
