"""Texts as vectors of hashed word stems.

A word weighs by how rare it is in its language at large. So a handful of seeds already tell what is special
about them, and a page's vector never changes as the crawl grows.
"""

import math
import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import wordfreq
from numpy.typing import NDArray

from shared.text.folding import fold

COLUMNS = 2**17
Floats = NDArray[np.float32]
Integers = NDArray[np.int32]

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese go by pairs of characters
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0dff])"  # \w lacks the vowel signs of Indic scripts
_WORD = re.compile(rf"{_LETTER}{{2,40}}|\b\d{{4}}\b|[{_UNSPACED}]{{1,2}}")
_ASCII_WORD = re.compile(r"[a-z]{2,40}|\b\d{4}\b")
_STEM_LENGTH = 6
_COMMON, _RARE = (
    3e-3,
    3e-5,
)  # frequencies: a word weighs nothing above the one, and hardly more below the other
_UNLISTED = 1e-7
_OPENING = 500  # characters, which with the title say what a page is about
_OPENING_COUNTS = 3
_WORDS_OF_A_PAGE = 400
_MOST_REMEMBERED = 200_000


class Term(NamedTuple):
    column: int
    weight: float
    frequency: float  # in the language at large
    is_number: bool


class Vector(NamedTuple):
    columns: Integers
    weights: Floats  # of length 1 together


def split_words(text: str) -> list[str]:
    folded = fold(text)
    return (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)


class Vocabulary(dict[str, Term]):
    """One language's terms, by folded word."""

    def __init__(self, lang: str | None) -> None:
        self._frequencies: defaultdict[str, float] = defaultdict(float)
        if lang in wordfreq.available_languages("small"):
            for word, frequency in wordfreq.get_frequency_dict(lang, "small").items():
                self._frequencies[_stem(fold(word))] += frequency

    def __missing__(self, word: str) -> Term:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        stem = _stem(word)
        frequency = _RARE * 10 if word.isdecimal() else self._frequencies.get(stem, _UNLISTED)
        weight = math.log(max(_COMMON / (frequency + _RARE), 1)) ** 0.7
        term = self[word] = Term(column_of(stem), weight, frequency, word.isdecimal())
        return term

    def terms(self, text: str) -> list[Term]:
        return list(map(self.__getitem__, split_words(text)))

    def count(self, title: str, text: str) -> Counter[Term]:
        return Counter(self.terms(f"{title} {text[:_OPENING]}") * _OPENING_COUNTS + self.terms(text))


@lru_cache(maxsize=8)
def vocabulary_of(lang: str | None) -> Vocabulary:
    return Vocabulary(lang)


def vector_of(counts: Counter[Term]) -> Vector:
    columns = np.array([term.column for term in counts], np.int32)
    weights = np.array([term.weight for term in counts]) * (1 + np.log(list(counts.values())))
    kept = np.argsort(-weights, kind="stable")[: min(_WORDS_OF_A_PAGE, np.count_nonzero(weights))]
    return Vector(columns[kept], (weights[kept] / (np.linalg.norm(weights[kept]) or 1)).astype(np.float32))


def column_of(name: str) -> int:
    return crc32(name.encode(errors="replace")) % COLUMNS


def _stem(word: str) -> str:
    """Crude, but the same for every language."""
    return word.removesuffix("s")[:_STEM_LENGTH]
