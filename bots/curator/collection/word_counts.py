"""A collection's words as integer ids: token sequences, count matrices, phrase hashes and tf-idf vectors."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from pulsemap.bots.curator.collection.word_ids import BREAK, TokenisedTexts
from pulsemap.shared.text.legibility import frequencies_in
from pulsemap.shared.text.stop_words import stop_words
from pulsemap.shared.text.words import words_of

PhraseHashes = NDArray[np.uint32]

UNKNOWN_FREQUENCY = 1e-6  # of a word that its language's list lacks
# Pieces that tokenising leaves of common words and URLs, and that the stop word lists lack.
_FRAGMENTS = "aujourd hui jusqu lorsqu didn doesn wasn isn couldn wouldn ll ve com www".split()
_HASH_FACTOR = np.uint32(0x9E3779B1)  # any large odd number
_MIN_LANGUAGE_SHARE = 0.002  # of the words; a rarer language's word list is not worth loading
_BLOCK = 2000  # documents that are counted at once


class CollectionWords:
    """Words have no case or accents. `tokens` holds all documents end to end, separated by `BREAK`."""

    def __init__(self, texts: TokenisedTexts, languages: Sequence[str | None]) -> None:
        """`languages` has the language of each text."""
        self.tokens, sizes, self._spellings = texts
        self.starts = np.cumsum([0, *sizes])
        self.ids: dict[str, int] = {}
        self._languages = np.array([lang or "" for lang in languages])
        words = map(_fold_spelling, self._spellings)
        self._word_ids = np.array([self.ids.setdefault(word, len(self.ids)) for word in words], np.int32)
        self._hashes = np.random.default_rng(0).integers(2**32, size=len(self.ids), dtype=np.uint32)
        self._spelling_counts = np.zeros(len(self._word_ids), np.int64)
        for start, end in self._blocks():
            block = self.tokens[self.starts[start] : self.starts[end]]
            self._spelling_counts += np.bincount(block, minlength=len(self._spelling_counts))
            block[:] = self._word_ids[block]

    def word_ids(self, document: int) -> NDArray[np.int32]:
        tokens = self.tokens[self.starts[document] : self.starts[document + 1]]
        return tokens.compress(tokens != BREAK)

    def look_up(self, text: str) -> list[int]:
        """Return the ids of a text's words, with -1 for those that the collection lacks."""
        return [self.ids.get(word, -1) for word in words_of(text)]

    @cached_property
    def counts(self) -> csr_array:
        """The document-term matrix."""
        blocks = [csr_array((0, len(self.ids)), dtype=np.float32)]
        for start, end in self._blocks():
            tokens = self.tokens[self.starts[start] : self.starts[end]]
            edges = (self.starts[start : end + 1] - self.starts[start]).astype(np.int32)
            shape = (end - start, len(self.ids))
            block = csr_array(((tokens != BREAK).astype(np.float32), tokens, edges), shape=shape)
            # Converting to CSC and back is faster than sorting the rows.
            block = block.tocsc()
            block.sum_duplicates()
            block.eliminate_zeros()
            blocks.append(block.tocsr())
        return vstack(blocks, format="csr")

    def phrases(self, document: int) -> PhraseHashes:
        """Return the sorted hashes of a document's three-word phrases. A shorter text is one phrase."""
        hashes = self._hashes.take(self.word_ids(document))
        if len(hashes) < 3:
            return np.array([hashes.sum(dtype=np.uint32)])
        phrases: PhraseHashes = (hashes[:-2] * _HASH_FACTOR + hashes[1:-1]) * _HASH_FACTOR + hashes[2:]
        phrases.sort()
        return phrases

    @cached_property
    def spellings(self) -> list[str]:
        """The commonest spelling of each word."""
        best = np.zeros(len(self.ids), np.intp)
        rarest_first = np.argsort(self._spelling_counts, kind="stable")
        best[self._word_ids[rarest_first]] = rarest_first
        return [self._spellings[spelling] for spelling in best.tolist()]

    @cached_property
    def capitalised_share(self) -> NDArray[np.float64]:
        """The share of each word's uses that have a capital. Near 1, the word is a name."""
        has_capital = np.array([spelling[:1].isupper() for spelling in self._spellings])
        uses = np.bincount(self._word_ids, self._spelling_counts)
        return np.bincount(self._word_ids, self._spelling_counts * has_capital) / np.maximum(uses, 1)

    @cached_property
    def is_trivial(self) -> NDArray[np.bool_]:
        """A mask of numbers and single letters, which mean nothing out of context."""
        return np.array(
            [not word or word.isdigit() or (len(word) < 2 and word < "\u0e00") for word in self.ids]
        )

    @cached_property
    def is_informative(self) -> NDArray[np.bool_]:
        return ~(self.stop_word_mask() | self.is_trivial)

    def stop_word_mask(self, most: int | None = None, added: Sequence[str] = ()) -> NDArray[np.bool_]:
        """Mark the stop words. `most` shortens each language's list."""
        mask = self.mask_by_language(lambda lang: stop_words(lang, most))
        mask[self._ids_of([*_FRAGMENTS, *words_of(" ".join(added))])] = True
        return mask

    def mask_by_language(self, listed_in: Callable[[str | None], Iterable[str]]) -> NDArray[np.bool_]:
        """Mark the words that, in most of their uses, are on the list for their document's language.

        A few Turkish or German pages must not make "gun" or "war" a stop word in an English collection.
        """
        uses = np.bincount(self._word_ids, self._spelling_counts)
        as_listed = np.zeros(len(self.ids))
        for lang, own in self._uses_by_language.items():
            listed = self._ids_of(set(listed_in(lang or None)))
            as_listed[listed] += own[0, listed].toarray()
        mask: NDArray[np.bool_] = as_listed > uses / 2
        return mask

    @property
    def languages(self) -> list[str]:
        """The languages of more than a few of the words, with "" for an unknown one."""
        return list(self._uses_by_language)

    def language_frequencies(self, words: Iterable[int], lang: str | None) -> NDArray[np.float64]:
        """Return the words' frequencies in the language at large."""
        known = frequencies_in(lang)
        return np.array([known.get(self.spellings[word].casefold(), UNKNOWN_FREQUENCY) for word in words])

    @cached_property
    def _uses_by_language(self) -> dict[str, csr_array]:
        names, languages = np.unique(self._languages, return_inverse=True)
        uses = membership_matrix(languages) @ self.counts
        sizes = uses.sum(axis=1)
        return {
            name: uses[[at]]
            for at, name in enumerate(names.tolist())
            if sizes[at] >= _MIN_LANGUAGE_SHARE * sizes.sum()
        }

    def _ids_of(self, words: Iterable[str]) -> list[int]:
        return [self.ids[word] for word in words if word in self.ids]

    def _blocks(self) -> Iterable[tuple[int, int]]:
        return pairwise([*range(0, len(self.starts) - 1, _BLOCK), len(self.starts) - 1])


def _fold_spelling(spelling: str) -> str:
    word = spelling.lower() if spelling.isascii() else words_of(spelling)[0]
    return spelling if word == spelling else word  # reuses the string, to save memory


def document_frequencies(counts: csr_array) -> NDArray[np.intp]:
    """Return how many rows contain each word."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def membership_matrix(groups: NDArray[np.intp]) -> csr_array:
    """Return the matrix that, multiplied by one with a row per document, sums the rows of each group."""
    rows = np.arange(len(groups), dtype=np.int32)
    return csr_array((np.ones(len(groups), np.float32), (groups.astype(np.int32), rows)))


def tf_idf_vectors(counts: csr_array, weights: ArrayLike = 1) -> csr_array:
    """Return tf-idf rows of length 1, overwriting `counts`. `weights` are extra factors for the words."""
    # This is scikit-learn's TfidfTransformer with `sublinear_tf`, whose import takes a second.
    idf = 1 + np.log((1 + counts.shape[0]) / (1 + document_frequencies(counts)))
    counts.data = (1 + np.log(counts.data)) * (idf * weights).astype(np.float32).take(counts.indices)
    counts.eliminate_zeros()
    return normalise_rows(counts)


def normalise_rows(vectors: csr_array) -> csr_array:
    """Scale each row to length 1, in place."""
    squares = csr_array((vectors.data**2, vectors.indices, vectors.indptr), shape=vectors.shape)
    vectors.data /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(vectors.indptr))
    return vectors
