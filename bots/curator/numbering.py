"""Turning texts into the numbers of their words' spellings, on every core."""

import os
from array import array
from collections import defaultdict
from collections.abc import Iterable
from struct import Struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maps.words import spelled_words
from shared.batches import batches
from shared.cores import Workers, spread_over

BREAK = 0  # stands for punctuation, which no phrase crosses

_NUMBER = Struct("=i")
_BREAK = _NUMBER.pack(BREAK)
_STOPS = frozenset('.,:;!?)"”')
_MOST_RUNS = 400_000  # that are remembered
_LONGEST_RUN = 2000  # characters; scripts without spaces have long ones, and those do not come again
_BATCH = 1_000_000  # characters
_CHARACTERS_A_MICROSECOND = 10

Spelling = tuple[str, str]  # the word without case or accents, and as it is written


class Numbered(NamedTuple):
    tokens: NDArray[np.int32]  # of all texts, each ending in a break
    sizes: list[int]  # how many each text has
    spellings: list[Spelling]  # by number, in the order in which they first came


def numbered(texts: Iterable[str], jobs: Workers) -> Numbered:
    """Each process numbers the spellings for itself, and tells of the new ones. Here they get their common numbers."""
    common: dict[Spelling, int] = {("", ""): BREAK}
    by_process: dict[int, array[int]] = defaultdict(lambda: array("i", [BREAK]))
    stream, sizes = bytearray(), []
    for process, part in spread_over(jobs)(_Runs(), batches(texts, _BATCH, len), _cost):
        numbers = by_process[process]
        numbers.extend([common.setdefault(spelling, len(common)) for spelling in part.spellings])
        stream += np.frombuffer(numbers, np.int32)[part.tokens].tobytes()
        sizes += part.sizes
    return Numbered(np.frombuffer(stream, np.int32), sizes, list(common))


def _cost(texts: list[str]) -> int:
    return sum(map(len, texts)) // _CHARACTERS_A_MICROSECOND


class _Runs(dict[str, bytes]):
    """For each run of characters between spaces, the packed numbers of its spellings."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers = {"": BREAK}
        self._new: list[Spelling] = []

    def __reduce__(self) -> tuple[type["_Runs"], tuple[()]]:
        return _Runs, ()  # another process starts afresh

    def __call__(self, texts: list[str]) -> tuple[int, Numbered]:
        self._new = []
        packed = [b"".join(map(self.__getitem__, f"{text} .".replace("\n", " . ").split())) for text in texts]
        tokens = np.frombuffer(b"".join(packed), np.int32)
        return os.getpid(), Numbered(tokens, [len(each) // _NUMBER.size for each in packed], self._new)

    def __missing__(self, run: str) -> bytes:
        packed = _BREAK
        if run.isascii() and run.isalnum():
            packed = self._packed(run.lower(), run)
        elif run[-1] in _STOPS and run[:-1].isalnum():
            packed = self[run[:-1]] + _BREAK
        elif "://" not in run and (words := spelled_words(run)):
            packed = b"".join([self._packed(*word) for word in words])
            packed = _BREAK * (not run[0].isalnum()) + packed + _BREAK * (not run[-1].isalnum())
        if len(self) >= _MOST_RUNS:
            self.clear()
        if len(run) < _LONGEST_RUN:
            self[run] = packed
        return packed

    def _packed(self, word: str, spelling: str) -> bytes:
        number = self._numbers.get(spelling)
        if number is None:
            number = self._numbers[spelling] = len(self._numbers)
            self._new.append((word, spelling))
        return _NUMBER.pack(number)
