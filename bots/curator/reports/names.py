"""Telling people from organisations among a text's names, by the geoparser's cue words and its lists of words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from shared.geoparser import Mention
from shared.geoparser.gazetteer import Word
from shared.geoparser.keys import key_of
from shared.geoparser.lexicon import CACHE_SIZE, Lexicon, is_plain

Sort = Literal["person", "organisation"]

_WORD = (
    r"(?:\p{Lu}\.){1,4}+"
    r"|(?:al-|el-)?\p{Lu}[\p{L}\p{M}\d]{0,30}+(?:(?:[-&]|['’](?!s\b))\p{L}{1,30}+){0,3}+"
)
_ABBREVIATED = (
    r"(?:(?<=\b(?:Mr|Mrs|Ms|Dr|St|Lt|Sgt|Col|Gen|Gov|Sen|Rep|Rev|Capt|Prof|Det|Cpl|Maj|MM|Mme|Hr))\.)?"
)
_PARTICLES = "of for the and de du des la van von der den da di del della bin für".split()
_PHRASE = regex.compile(
    rf"(?<![\p{{L}}\d])(?:{_WORD}){_ABBREVIATED}"
    rf"(?:(?:['’]s)?[ \xa0\n](?:(?:{'|'.join(_PARTICLES)}|&)[ \n]){{0,2}}(?:{_WORD}){_ABBREVIATED}){{0,11}}+"
)
_TOKEN = re.compile(r"\S+")
_WORD_BEFORE = regex.compile(r"(?r)(\p{L}{1,20}) ")
_WORD_AFTER = re.compile(r",? (\w{1,20})")
_AGE = re.compile(r", \d\d?,")
_SENTENCE_END = regex.compile(r"(?r)(?:^|[.!?:\n\"“«—–)])\s{0,3}")

_TITLES = frozenset({"title", "noble", "peer"})
_OF_BODIES = frozenset({"institution", "press", "brand", "authority"})
_OF_PLACES = frozenset({"street", "landform", "area", "settlement", "compass", "calendar"})
# What the geoparser has no need to know. Model-labelled, from general knowledge.
_MORE_OF_BODIES = frozenset(
    "agency administration bureau committee congress senate ministry party union service services organization "
    "organisation federation league authority force forces guard patrol nations network fund corps assembly movement "
    "front alliance coalition international systems communications associates partners trust schools llc plc "
    "parti comite ministere assemblee agence ligue syndicat partei verband bund ministerium partito ministero "
    "confederation chamber brigade brigades comitato associazione unione".split()
)
_MORE_TITLES = frozenset(
    "premier ambassador chancellor maj det sergeant lieutenant commander cmdr inspector prosecutor coroner pastor "
    "congressman congresswoman councilwoman chairwoman spokesperson agent marshal admiral cardinal rabbi sheikh "
    "archduke editor speaker".split()
)
_NATIONALITY = re.compile(r".{3,}(?:[ci]an|ish|ese|iss|nch|tch|man|aeli|aqi)")
_NO_BODIES = frozenset("act treaty award prize hall stadium".split())  # institutions to the geoparser
_NO_ACRONYMS = frozenset(
    "mp tv ok am pm est edt cst cdt pst pdt gmt ceo dna suv cpr id ii iii iv dj ad bc".split()
)
_BODIES_ALONE = frozenset({"congress", "senate", "parliament", "pentagon", "kremlin", "interpol", "reuters"})
_ALSO_PEOPLE = frozenset({"april", "may", "june", "august", "noel", "natale"})
_KNOWN_WORD = 3  # on the Zipf scale
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
_LONGEST_PERSON = 4  # words
_LONGEST_ACRONYM = 6


class Name(NamedTuple):
    start: int
    end: int
    sort: Sort
    full: str  # for a surname alone, the whole name that the text gave


class _Token(NamedTuple):
    start: int
    end: int
    text: str
    key: str
    cue: str | None
    word: Word

    @property
    def is_plain(self) -> bool:
        """A common word of the language."""
        return is_plain(self.word) and len(self.key) > 1

    @property
    def is_particle(self) -> bool:
        return self.text in _PARTICLES or self.text == "&"

    @property
    def is_shouted(self) -> bool:
        return self.text.partition("-")[0].isupper() and self.text[1:2].isalnum()

    @property
    def is_title(self) -> bool:
        return self.cue in _TITLES

    @property
    def names_body(self) -> bool:
        return self.key in _MORE_OF_BODIES or (self.cue in _OF_BODIES and self.key not in _NO_BODIES)

    @property
    def is_day(self) -> bool:
        return self.cue == "calendar" and self.key not in _ALSO_PEOPLE


def find_names(text: str, lexicon: Lexicon, places: Sequence[Mention]) -> list[Name]:
    """In the order of the text."""
    reader = _Reader(text, lexicon, places)
    names, others = [], []
    for part, is_titled in reader.parts():
        if reader.is_body(part, is_titled):
            names.append(reader.name(part, "organisation"))
        elif person := reader.person_in(part, is_titled):
            names.append(reader.name(person, "person"))
        elif all(token.is_plain for token in part[:-1]):
            others.append(part[-1])
    known = _by_short_name(names)
    for at, name in enumerate(names):
        if name.sort == "person" and (whole := known.get(name.full)):
            names[at] = whole._replace(start=name.start, end=name.end)
    for token in others:
        if (whole := known.get(token.text)) and (whole.sort == "person" or reader.is_only_a_name(token)):
            names.append(whole._replace(start=token.start, end=token.end))
    return sorted(names)


def _by_short_name(names: list[Name]) -> dict[str, Name]:
    """A word alone stands for the person whose name it ends or opens, or for the body whose name it opens."""
    known: dict[str, Name] = {}
    for name in sorted(names, key=lambda name: (" " not in name.full, name.sort != "person")):
        words = [word for word in name.full.split() if key_of(word) not in _SUFFIXES] or [name.full]
        for word in (words[-1], words[0]) if name.sort == "person" else words[:1]:
            if len(word) > 1:
                known.setdefault(word, name)
    return known


@lru_cache(CACHE_SIZE)
def _looked_up(text: str, lexicon: Lexicon) -> tuple[str, str | None, Word]:
    key = key_of(text)
    cue = lexicon.cues.get(key)
    last = key_of(text.rpartition("-")[2])  # "Secretary-General"
    if last in _MORE_TITLES or lexicon.cues.get(last) in _TITLES:
        cue = "title"
    elif len(key) == 1 and text.endswith("."):
        cue = None  # an initial
    return key, cue, lexicon.look_up(key).word


class _Reader:
    def __init__(self, text: str, lexicon: Lexicon, places: Sequence[Mention]) -> None:
        self._text = text
        self._lexicon = lexicon
        self._in_place = {at for place in places for at in range(place.start, place.end)}

    def parts(self) -> Iterator[tuple[list[_Token], bool]]:
        """What may be a name, each with whether a title stands before it."""
        for phrase in _PHRASE.finditer(self._text):
            tokens = [self._token(found) for found in _TOKEN.finditer(self._text, *phrase.span())]
            if len(tokens) > 1 or not self._only_opens(tokens[0]):
                yield from ((_trimmed(part), is_titled) for part, is_titled in self._parted(tokens) if part)

    def name(self, part: list[_Token], sort: Sort) -> Name:
        start, end = part[0].start, part[-1].end
        return Name(start, end, sort, " ".join(self._text[start:end].split()))

    def is_body(self, part: list[_Token], is_titled: bool) -> bool:
        first, last = part[0], part[-1]
        if self._is_place(part) or (
            is_titled and len(part) == 2 and not first.is_plain and not last.is_plain
        ):
            return False
        if len(part) == 1:
            return first.key in _BODIES_ALONE or self._is_acronym(first)
        return any(token.names_body for token in part) and (last.names_body or last.cue not in _OF_PLACES)

    def person_in(self, part: list[_Token], is_titled: bool) -> list[_Token]:
        """Without the trade or nationality that stands before the name. Empty if it is nobody's."""
        while len(part) > 2 and self._describes(part[0]) and not part[1].is_particle:
            part, is_titled = part[1:], is_titled or not (part[1].is_plain or part[-1].is_plain)
        words = [token for token in part if not token.is_particle and token.key not in _SUFFIXES]
        if (
            not 0 < len(words) <= _LONGEST_PERSON
            or words[0].is_title
            or any(each.is_shouted for each in words)
        ):
            return []
        if self._is_place(part) and not is_titled:
            return []
        is_aged = _AGE.match(self._text, part[-1].end) is not None
        speaks = "speech" in (self._cue_before(part[0]), self._cue_after(part[-1]))
        plain = sum(token.is_plain for token in words)
        if len(words) == 1:
            is_person = (
                (is_titled or is_aged or speaks) and not (plain or words[0].cue) and len(words[0].key) > 1
            )
        else:
            is_person = is_aged or (
                plain < len(words) if is_titled or speaks else self._looks_personal(words)
            )
        return part if is_person else []

    def is_only_a_name(self, token: _Token) -> bool:
        return not (token.is_plain or token.cue or token.start in self._in_place)

    def _token(self, found: re.Match[str]) -> _Token:
        text = found[0].removesuffix("'s").removesuffix("’s")
        return _Token(found.start(), found.start() + len(text), text, *_looked_up(text, self._lexicon))

    def _parted(self, tokens: list[_Token]) -> Iterator[tuple[list[_Token], bool]]:
        part: list[_Token] = []
        is_titled = self._cue_before(tokens[0]) in _TITLES
        for token, following in zip(tokens, [*tokens[1:], None], strict=True):
            is_initial = bool(part) and len(token.key) == 1  # "John M. Smith", and not "M. Dupont"
            is_title = (
                token.is_title and not is_initial and following is not None and not following.names_body
            )
            if is_title or (token.is_particle and not _joins(part, token)):
                yield part, is_titled
                part, is_titled = [], is_title
                continue
            if part and self._breaks(part[-1], token):
                yield part, is_titled
                part, is_titled = [], False
            if part or not self._only_opens(token):
                part.append(token)
        yield part, is_titled

    def _breaks(self, before: _Token, token: _Token) -> bool:
        gap = self._text[before.end : token.start]
        return "\n" in gap or (len(gap) > 1 and not token.names_body) or token.is_day

    def _only_opens(self, token: _Token) -> bool:
        """A word that has its capital from the start of its sentence, or is no part of a name anyway."""
        if token.cue in ("article", "locative") or token.is_day or token.is_particle:
            return True
        if token.text.lower() not in self._lexicon.function_words or not token.is_plain or token.names_body:
            return False
        is_first = _SENTENCE_END.match(self._text, max(token.start - 4, 0), token.start) is not None
        return is_first and token.start not in self._in_place

    def _describes(self, token: _Token) -> bool:
        is_nationality = token.word.frequency > _KNOWN_WORD and _NATIONALITY.fullmatch(token.key) is not None
        return token.is_plain or (is_nationality and token.word.frequency > token.word.frequency_abroad + 0.5)

    def _looks_personal(self, words: list[_Token]) -> bool:
        first, plain = words[0], sum(token.is_plain for token in words)
        if (
            any(token.cue in _OF_PLACES and token.key not in _ALSO_PEOPLE for token in words)
            or first.is_plain
        ):
            return False
        if self._cue_before(first) in ("article", "locative") or (plain and first.start in self._in_place):
            return False
        return not plain or (len(words) == 2 and first.word.frequency_abroad > _KNOWN_WORD)

    def _is_place(self, part: list[_Token]) -> bool:
        return all(token.start in self._in_place for token in part)

    def _is_acronym(self, token: _Token) -> bool:
        if not (token.text.isupper() and token.key.isalpha() and 2 <= len(token.key) <= _LONGEST_ACRONYM):
            return False
        around = self._text[max(token.start - 3, 0) : token.start] + self._text[token.end : token.end + 3]
        is_word = token.is_plain and (len(token.key) > 4 or token.word.frequency > _KNOWN_WORD + 1)
        return not (sum(map(str.isupper, around)) > 1 or is_word or token.cue or token.key in _NO_ACRONYMS)

    def _cue_before(self, token: _Token) -> str | None:
        found = _WORD_BEFORE.match(self._text, max(token.start - 22, 0), token.start)
        return _looked_up(found[1], self._lexicon)[1] if found else None

    def _cue_after(self, token: _Token) -> str | None:
        found = _WORD_AFTER.match(self._text, token.end)
        return _looked_up(found[1], self._lexicon)[1] if found else None


def _joins(part: list[_Token], particle: _Token) -> bool:
    """Bank of England and Otto von Bismarck are one name each, and Smith of London is two."""
    if not part:
        return False
    last = part[-1]
    if last.is_particle or particle.text == "&":
        return True
    if particle.text == "and":
        return last.is_plain and not (last.names_body or last.cue)
    return particle.text != "the" and (last.names_body or particle.text not in ("of", "for"))


def _trimmed(part: list[_Token]) -> list[_Token]:
    while part[-1].is_particle:
        part = part[:-1]
    return part
