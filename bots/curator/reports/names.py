"""Telling people from organisations among a text's names, by the geoparser's cue words and its lists of words."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from shared.geoparser import Mention
from shared.geoparser.keys import key_of
from shared.geoparser.lexicon import Lexicon, is_plain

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
_POSSESSIVE = re.compile(r"['’]s$")
_WORD_BEFORE = regex.compile(r"(?r)(\p{L}{1,20})\.?[ \n]")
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
    "comitato associazione unione".split()
)
_NO_BODIES = frozenset("act treaty award prize hall stadium".split())  # institutions to the geoparser
_NO_ACRONYMS = frozenset(
    "tv ok am pm est edt cst cdt pst pdt gmt ceo dna suv cpr id ii iii iv dj ad bc".split()
)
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
    is_plain: bool  # a common word of the language

    @property
    def is_particle(self) -> bool:
        return self.text in _PARTICLES or self.text == "&"

    @property
    def names_body(self) -> bool:
        return self.key in _MORE_OF_BODIES or (self.cue in _OF_BODIES and self.key not in _NO_BODIES)


def find_names(text: str, lexicon: Lexicon, places: Sequence[Mention]) -> list[Name]:
    return _Reader(text, lexicon, places).names()


class _Reader:
    def __init__(self, text: str, lexicon: Lexicon, places: Sequence[Mention]) -> None:
        self._text = text
        self._lexicon = lexicon
        self._in_place = {at for place in places for at in range(place.start, place.end)}

    def names(self) -> list[Name]:
        """A word alone is the person or body whose longer name it ends or opens."""
        names, unsure = [], []
        for phrase in _PHRASE.finditer(self._text):
            tokens = [self._token(found) for found in _TOKEN.finditer(self._text, *phrase.span())]
            for part, is_titled in self._parts(tokens):
                if sort := self._sort(part, is_titled):
                    start, end = part[0].start, part[-1].end
                    names.append(Name(start, end, sort, " ".join(self._text[start:end].split())))
                elif len(part) == 1:
                    unsure.append(part[0])
        known: dict[str, Name] = {}
        for name in sorted(names, key=lambda name: (name.sort != "person", " " not in name.full)):
            words = [word for word in name.full.split() if key_of(word) not in _SUFFIXES] or [name.full]
            for word in (words[-1], words[0]) if name.sort == "person" else words[:1]:
                known.setdefault(word, name)
        names = [
            name._replace(full=known[name.full].full)
            if name.sort == "person" and name.full in known
            else name
            for name in names
        ]
        for token in unsure:
            whole = known.get(token.text)
            if whole and (
                whole.sort == "person" or not (token.is_plain or token.cue or token.start in self._in_place)
            ):
                names.append(whole._replace(start=token.start, end=token.end))
        return sorted(names)

    def _token(self, found: re.Match[str]) -> _Token:
        text = _POSSESSIVE.sub("", found[0])
        key = key_of(text)
        word = self._lexicon.look_up(key).word
        is_initial = len(key) == 1 and text.endswith(".")
        cue = None if is_initial and self._lexicon.cues.get(key) != "title" else self._lexicon.cues.get(key)
        return _Token(
            found.start(), found.start() + len(text), text, key, cue, is_plain(word) and not is_initial
        )

    def _parts(self, tokens: list[_Token]) -> Iterator[tuple[list[_Token], bool]]:
        """The names in a run of capitals, each with whether a title stands before it."""
        part: list[_Token] = []
        is_titled = self._cue_before(tokens[0]) in _TITLES
        for token, following in zip(tokens, [*tokens[1:], None], strict=True):
            is_title = token.cue in _TITLES and following is not None and not following.names_body
            is_title = is_title and not (part and len(token.key) == 1)  # "John M. Smith"
            if is_title or (token.is_particle and not self._joins(part, token)):
                if part := _trimmed(part):
                    yield part, is_titled
                part, is_titled = [], is_title
                continue
            if part and self._breaks(part, token):
                yield part, is_titled
                part, is_titled = [], False
            if part or not self._only_opens(token, following):
                part.append(token)
        if part := _trimmed(part):
            yield part, is_titled

    def _joins(self, part: list[_Token], particle: _Token) -> bool:
        """ "Bank of England" and "Otto von Bismarck" are one name, and "Smith of London" two."""
        if not part:
            return False
        if part[-1].is_particle or particle.text == "&":
            return True
        if particle.text in ("and", "the"):
            return (
                particle.text == "and" and part[-1].is_plain and not part[-1].names_body and not part[-1].cue
            )
        return part[-1].names_body or particle.text not in ("of", "for")

    def _breaks(self, part: list[_Token], token: _Token) -> bool:
        gap = self._text[part[-1].end : token.start]
        return "\n" in gap or (len(gap) > 1 and not token.names_body) or self._is_day(token)

    def _is_day(self, token: _Token) -> bool:
        return token.cue == "calendar" and token.key not in ("april", "june", "august", "may", "noel")

    def _only_opens(self, token: _Token, following: _Token | None) -> bool:
        """A word that has its capital from the start of its sentence."""
        if token.cue in ("article", "locative") or self._is_day(token):
            return True
        is_common = token.is_plain and token.text.lower() in self._lexicon.function_words
        is_first = _SENTENCE_END.match(self._text, max(token.start - 4, 0), token.start) is not None
        return is_first and is_common and token.start not in self._in_place and not token.names_body

    def _sort(self, part: list[_Token], is_titled: bool) -> Sort | None:
        first, last = part[0], part[-1]
        is_place = first.start in self._in_place and last.end - 1 in self._in_place
        if (
            len(part) > 1
            and any(token.names_body for token in part)
            and (last.names_body or last.cue not in _OF_PLACES)
        ):
            return (
                "person"
                if is_titled and len(part) == 2 and not first.is_plain and last.cue == "institution"
                else "organisation"
            )
        if is_place and not is_titled:
            return None
        if all(token.text.isupper() for token in part):
            return "organisation" if len(part) == 1 and self._is_acronym(first) else None
        words = [token for token in part if not token.is_particle and token.key not in _SUFFIXES]
        if (
            not words
            or len(words) > _LONGEST_PERSON
            or any(token.cue in _TITLES and len(token.key) > 1 for token in words[:1])
        ):
            return None
        acts = (
            _AGE.match(self._text, last.end)
            or self._cue_after(last) == "speech"
            or self._cue_before(first) == "speech"
        )
        if len(words) == 1:
            return "person" if not first.cue and (is_titled or acts) and not first.is_plain else None
        plain = sum(token.is_plain for token in words)
        if is_titled or acts:
            return "person" if plain < len(words) or is_titled or _AGE.match(self._text, last.end) else None
        if any(token.cue in _OF_PLACES or (token.text.isupper() and len(token.key) > 2) for token in words):
            return None
        if self._cue_before(first) in ("article", "locative") or (first.start in self._in_place and plain):
            return None
        return (
            "person"
            if not first.is_plain and (plain == 0 or (len(words) == 2 and self._is_given_name(first)))
            else None
        )

    def _is_given_name(self, token: _Token) -> bool:
        return self._lexicon.look_up(token.key).word.frequency_abroad > 3

    def _is_acronym(self, token: _Token) -> bool:
        around = self._text[max(token.start - 3, 0) : token.start] + self._text[token.end : token.end + 3]
        is_shouted = sum(map(str.isupper, around)) > 1
        is_word = token.is_plain and self._lexicon.look_up(token.key).word.frequency > 4
        return 2 <= len(token.key) <= _LONGEST_ACRONYM and not (
            is_shouted or is_word or token.cue or token.key in _NO_ACRONYMS
        )

    def _cue_before(self, token: _Token) -> str | None:
        found = _WORD_BEFORE.match(self._text, max(token.start - 22, 0), token.start)
        return self._lexicon.cues.get(key_of(found[1])) if found and "." not in found[0] else None

    def _cue_after(self, token: _Token) -> str | None:
        found = _WORD_AFTER.match(self._text, token.end)
        return self._lexicon.cues.get(key_of(found[1])) if found else None


def _trimmed(part: list[_Token]) -> list[_Token]:
    while part and part[-1].is_particle:
        part = part[:-1]
    return part
