"""The search index of one segment: its words in order, each with the rows that hold it."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from maps.folder import SiteFolder
from maps.packing import Numbers, pack, packed_sizes
from maps.words import words_of

# A search loads about one shard per word and segment.
SHARD_BYTES = 32_000

_cached_words_of = lru_cache(maxsize=1 << 18)(words_of)


class SegmentIndex:
    def __init__(self) -> None:
        # Folding is the slow step, so it waits until equal spellings have been gathered.
        self._rows_by_spelling: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, row: int, text: str) -> None:
        rows_by_spelling = self._rows_by_spelling
        for spelling in text.split():
            rows_by_spelling[spelling].append(row)

    def write(self, folder: SiteFolder) -> list[tuple[str, str]]:
        """Write the shards, and return the first word and file name of each."""
        rows_by_word: defaultdict[str, list[int]] = defaultdict(list)
        for spelling, rows in self._rows_by_spelling.items():
            for word in _cached_words_of(spelling):
                rows_by_word[word] += rows
        if not rows_by_word:
            return []
        words = sorted(rows_by_word, key=lambda word: word.encode("utf-16-be"))  # JavaScript's order
        gaps, starts = _gaps([rows_by_word[word] for word in words])
        sizes = np.add.reduceat(packed_sizes(gaps), starts[:-1]) + [len(word) + 2 for word in words]
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // SHARD_BYTES)) + 1
        directory = []
        for first, end in pairwise([0, *cuts, len(words)]):
            shard = {
                "words": " ".join(words[first:end]),
                "rowCounts": pack(np.diff(starts[first : end + 1])),
                "gaps": pack(gaps[starts[first] : starts[end]]),
            }
            directory.append((words[first], folder.add_data("index", shard)))
        return directory


def _gaps(row_lists: list[list[int]]) -> tuple[Numbers, Numbers]:
    """Sort each list, drop its repeats, and give the steps between rows and where each list starts."""
    owners = np.repeat(np.arange(len(row_lists)), [len(rows) for rows in row_lists])
    pairs = np.sort(owners << 32 | np.fromiter(chain.from_iterable(row_lists), dtype=np.int64))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    rows = pairs & 0xFFFFFFFF
    starts = np.searchsorted(pairs >> 32, np.arange(len(row_lists) + 1))
    gaps = np.diff(rows, prepend=0)
    gaps[starts[:-1]] = rows[starts[:-1]]
    return gaps, starts
