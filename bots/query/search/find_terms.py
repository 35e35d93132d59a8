"""Find a question's terms in one segment or batch of documents. The index, a scan and Spark all use this code."""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pulsemap.bots.query.search.document_groups import DocumentGroup, IndexedDocument
from pulsemap.bots.query.search.passages import Hit, MatchedPassage, passages_of
from pulsemap.bots.query.search.question import Question, Term
from pulsemap.bots.query.search.tokens import TokenRange
from pulsemap.bots.query.search.variants import grammar_language, variants_of
from pulsemap.shared.runtime.errors import SetupError

# A position is a document's number in its upper bits, and the number of a word within it in the lower.
Positions = NDArray[np.int64]
WORD_BITS = 32
_MAX_PAIRS = 1_000_000  # in one segment or batch. "The" and "of" stay below it in the widest window
_NO_POSITIONS: Positions = np.empty(0, np.int64)


class Searchable(Protocol):
    """An index segment or a batch in memory, whose documents are numbered from 0."""

    size: int

    def tokens(self, token_range: TokenRange) -> Iterable[str]: ...

    def positions(self, token: str) -> Positions: ...

    def document(self, number: int) -> IndexedDocument: ...


class GroupResult(Struct, array_like=True, gc=False):
    group: DocumentGroup
    counts: dict[int, tuple[int, int]]  # series -> occurrences and matching documents
    passages: list[MatchedPassage]


class _SeriesHits(NamedTuple):
    """The hits of one series, sorted by `starts`."""

    starts: Positions
    partners: Positions  # for colocates, where the other term starts


def search(question: Question, corpus: Searchable, groups: list[DocumentGroup]) -> Iterator[GroupResult]:
    """Yield a result for each of `groups`, which may be only some of the groups in the corpus."""
    all_series = _TermFinder(question, corpus, groups).series() if question.terms else []
    bounds = np.array([(group.first, group.first + group.documents) for group in groups], np.int64).reshape(
        -1, 2
    )
    counts: list[dict[int, tuple[int, int]]] = [{} for _ in groups]
    for number, series in enumerate(all_series):
        documents = series.starts >> WORD_BITS
        occurrences, matching_documents = (
            np.diff(np.searchsorted(numbers, bounds)).ravel()
            for numbers in (documents, documents[np.diff(documents, prepend=-1) > 0])
        )
        for index in np.flatnonzero(occurrences).tolist():
            counts[index][number] = (int(occurrences[index]), int(matching_documents[index]))
    for group, found in zip(groups, counts, strict=True):
        quoted = {number: all_series[number] for number in found} if question.quoting else {}
        yield GroupResult(group, found, list(_passages(question, corpus, group, quoted)) if quoted else [])


def _passages(
    question: Question, corpus: Searchable, group: DocumentGroup, quoted: dict[int, _SeriesHits]
) -> Iterator[MatchedPassage]:
    bounds = (group.first << WORD_BITS, (group.first + group.documents) << WORD_BITS)
    hits: list[tuple[int, int, int]] = []
    for number, (starts, partners) in quoted.items():
        own = slice(*np.searchsorted(starts, bounds))
        pairs = zip(starts[own].tolist(), partners[own].tolist(), strict=True)
        hits += ((start, number, partner) for start, partner in pairs)
    for document_number, document_hits in groupby(sorted(hits), lambda hit: hit[0] >> WORD_BITS):
        origin = document_number << WORD_BITS
        within = [Hit(start - origin, number, partner - origin) for start, number, partner in document_hits]
        yield from passages_of(question, corpus.document(document_number), within)


class _TermFinder:
    def __init__(self, question: Question, corpus: Searchable, groups: list[DocumentGroup]) -> None:
        self._question = question
        self._corpus = corpus
        self._words: dict[str, Positions] = {}
        # For each grammar language, a mask of the documents that are searched with it.
        self._searched: dict[str | None, NDArray[np.bool_]] = {}
        for group in groups:
            if question.filters.accepts(group.facets):
                lang = grammar_language(question.match, group.facets.lang)
                if lang not in self._searched:
                    self._searched[lang] = np.zeros(corpus.size, bool)
                self._searched[lang][group.first : group.first + group.documents] = True

    def series(self) -> list[_SeriesHits]:
        question = self._question
        found = list(map(self._term_positions, question.terms))
        if question.targets:
            on_target = np.concatenate(list(map(self._term_positions, question.targets))) >> WORD_BITS
            found = [starts[np.isin(starts >> WORD_BITS, on_target)] for starts in found]
        if question.quoting != "colocates":
            return [_SeriesHits(starts, starts) for starts in found]
        length, *lengths = (len(term.words) for term in question.terms)
        return [
            _nearby_pairs(found[0], length, others, other_length, question.window)
            for others, other_length in zip(found[1:], lengths, strict=True)
        ]

    def _term_positions(self, term: Term) -> Positions:
        """Return the positions at which the term starts."""
        self._words |= {word: self._word_positions(word) for word in term.words if word not in self._words}
        starts = (self._words[word] - index for index, word in enumerate(term.words))
        return reduce(lambda some, others: np.intersect1d(some, others, assume_unique=True), starts)

    def _word_positions(self, word: str) -> Positions:
        positions_of = cache(self._corpus.positions)
        found = [_NO_POSITIONS]
        for lang, is_searched in self._searched.items():
            ranges, accepts = variants_of(word, self._question.match, lang)
            for token in filter(
                accepts, {token for token_range in ranges for token in self._corpus.tokens(token_range)}
            ):
                positions = positions_of(token)
                found.append(positions[is_searched[positions >> WORD_BITS]])
        return np.sort(np.concatenate(found))


def _nearby_pairs(
    starts: Positions, length: int, others: Positions, other_length: int, window: int
) -> _SeriesHits:
    """Find the pairs that do not overlap, in which one term starts at most `window` words after the other ends."""
    low = np.searchsorted(others, starts - (other_length - 1) - window)
    sizes = np.searchsorted(others, starts + length + window) - low
    if sizes.sum() > _MAX_PAIRS:
        raise SetupError(f"the terms meet over {_MAX_PAIRS:,} times in a few texts. Take a smaller --window.")
    firsts = np.repeat(starts, sizes)
    seconds = others[np.arange(len(firsts)) + np.repeat(low - (np.cumsum(sizes) - sizes), sizes)]
    are_apart = (seconds >= firsts + length) | (seconds + other_length <= firsts)
    return _SeriesHits(firsts[are_apart], seconds[are_apart])
