"""The words of a collection as numbers: in their order, and counted for each document."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from struct import Struct

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from maps.terms import stop_words
from maps.words import spelled_words, words_of

BREAK = 0  # stands for punctuation, which no phrase crosses

_NUMBER = Struct("=i")
_BREAK = _NUMBER.pack(BREAK)
_MOST_RUNS = 400_000  # that are remembered
_LONGEST_RUN = 2000  # characters; scripts without spaces have long ones, and those do not come again
_RAREST = 1e-6  # the frequency of a word that a language's list lacks
_BLOCK = 5000  # documents that are counted at once


class _Runs(dict[str, bytes]):
    """For each run of characters between spaces, the packed numbers of its spellings."""

    def __init__(self) -> None:
        super().__init__()
        self.spellings = {"": BREAK}
        self.words = {"": BREAK}
        self.word_of = [BREAK]

    def __missing__(self, run: str) -> bytes:
        packed = _BREAK
        if run.isascii() and run.isalnum():
            packed = self._packed(run.lower(), run)
        elif "://" not in run and (words := spelled_words(run)):
            packed = b"".join([self._packed(*word) for word in words])
            packed = _BREAK * (not run[0].isalnum()) + packed + _BREAK * (not run[-1].isalnum())
        if len(self) >= _MOST_RUNS:
            self.clear()
        if len(run) < _LONGEST_RUN:
            self[run] = packed
        return packed

    def _packed(self, word: str, spelling: str) -> bytes:
        number = self.spellings.setdefault(spelling, len(self.spellings))
        if number == len(self.word_of):
            self.word_of.append(self.words.setdefault(word, len(self.words)))
        return _NUMBER.pack(number)


class Words:
    """A word has no case or accents. `tokens` are those of all documents, end to end and parted by breaks."""

    def __init__(self, texts: Iterable[str], languages: Iterable[str | None]) -> None:
        runs, stream, ends = _Runs(), bytearray(), [0]
        for text in texts:
            stream += b"".join(map(runs.__getitem__, text.replace("\n", " . ").split()))
            stream += _BREAK
            ends.append(len(stream) // _NUMBER.size)
        self._languages = set(languages)
        self._spellings = list(runs.spellings)
        self._word_of = np.array(runs.word_of, dtype=np.int32)
        self.numbers = runs.words
        self.starts = np.array(ends)
        self.tokens = np.frombuffer(stream, np.int32)
        self._uses = np.zeros(len(self._word_of), np.int64)  # of each spelling
        for start, end in self._blocks():
            block = self.tokens[self.starts[start] : self.starts[end]]
            self._uses += np.bincount(block, minlength=len(self._uses))
            block[:] = self._word_of[block]

    def of(self, document: int) -> NDArray[np.int32]:
        tokens = self.tokens[self.starts[document] : self.starts[document + 1]]
        return tokens.compress(tokens != BREAK)

    def find(self, text: str) -> list[int]:
        """The numbers of a text's words, with -1 for those that the collection lacks."""
        return [self.numbers.get(word, -1) for word in words_of(text)]

    @cached_property
    def counts(self) -> csr_array:
        """Of each word in each document."""
        blocks = [csr_array((0, len(self.numbers)), dtype=np.float32)]
        for start, end in self._blocks():
            tokens = self.tokens[self.starts[start] : self.starts[end]]
            edges = (self.starts[start : end + 1] - self.starts[start]).astype(np.int32)
            shape = (end - start, len(self.numbers))
            block = csr_array(((tokens != BREAK).astype(np.float32), tokens, edges), shape=shape)
            # There and back sorts the rows sooner than sorting them does.
            block = block.tocsc()
            block.sum_duplicates()
            block.eliminate_zeros()
            blocks.append(block.tocsr())
        return vstack(blocks, format="csr")

    @cached_property
    def spellings(self) -> list[str]:
        """The commonest of each word."""
        best = np.zeros(len(self.numbers), np.intp)
        rarest_first = np.argsort(self._uses, kind="stable")
        best[self._word_of[rarest_first]] = rarest_first
        return [self._spellings[spelling] for spelling in best.tolist()]

    @cached_property
    def capitalised(self) -> NDArray[np.float64]:
        """The share of each word's uses that have a capital. Near 1 it is a name."""
        has_capital = np.array([spelling[:1].isupper() for spelling in self._spellings])
        uses = np.bincount(self._word_of, self._uses)
        return np.bincount(self._word_of, self._uses * has_capital) / np.maximum(uses, 1)

    @cached_property
    def is_slight(self) -> NDArray[np.bool_]:
        """Numbers and lone letters, which tell nothing out of their place."""
        return np.array(
            [not word or word.isdigit() or (len(word) < 2 and word < "\u0e00") for word in self.numbers]
        )

    def among_commonest(self, most: int | None = None, added: Sequence[str] = ()) -> NDArray[np.bool_]:
        """Which words are stop words of the collection's languages. `most` takes fewer than the site does."""
        common = {word for lang in self._languages for word in stop_words(lang, most)}
        common.update(words_of(" ".join(added)))
        marks = np.zeros(len(self.numbers), bool)
        marks[[self.numbers[word] for word in common if word in self.numbers]] = True
        return marks

    def usual_frequencies(self, words: Iterable[int], lang: str | None) -> NDArray[np.float64]:
        """In the language at large."""
        from wordfreq import available_languages, get_frequency_dict

        usual = get_frequency_dict(lang, "small") if lang and lang in available_languages("small") else {}
        return np.array([usual.get(self.spellings[word].casefold(), _RAREST) for word in words])

    def _blocks(self) -> Iterable[tuple[int, int]]:
        return pairwise([*range(0, len(self.starts) - 1, _BLOCK), len(self.starts) - 1])


def weighted(counts: csr_array, weights: ArrayLike = 1) -> csr_array:
    """tf-idf with damped counts, each row of length 1. `weights` are further ones for the words."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = (np.log((counts.shape[0] + 1) / (holders + 0.5)) * np.asarray(weights)).astype(np.float32)
    vectors = counts.copy()
    vectors.data = (1 + np.log(vectors.data)) * rarity[vectors.indices]
    vectors.eliminate_zeros()
    return unit_rows(vectors)


def unit_rows(vectors: csr_array) -> csr_array:
    """In place."""
    squares = csr_array((vectors.data**2, vectors.indices, vectors.indptr), shape=vectors.shape)
    vectors.data /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(vectors.indptr))
    return vectors
