"""The search index of one segment: its words in order, each with the rows that hold it."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from maps.folder import SiteFolder
from maps.packing import Numbers, pack, packed_sizes
from maps.vocabulary import Vocabulary

# A search loads about one shard per word and segment.
SHARD_BYTES = 32_000


def write_index(texts: Iterable[str], vocabulary: Vocabulary, folder: SiteFolder) -> list[tuple[str, str]]:
    """Write the shards for one text per row, and return the first word and file name of each."""
    words, word_numbers, rows = vocabulary.occurrences(texts)
    if not words:
        return []
    gaps, starts = _gaps(word_numbers, rows, len(words))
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


def _gaps(word_numbers: Numbers, rows: Numbers, word_count: int) -> tuple[Numbers, Numbers]:
    """The steps from row to row for one word after another, and where each word's steps start."""
    pairs = np.sort(word_numbers << 32 | rows)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    rows = pairs & 0xFFFFFFFF
    starts = np.searchsorted(pairs >> 32, np.arange(word_count + 1))
    gaps = np.diff(rows, prepend=0)
    gaps[starts[:-1]] = rows[starts[:-1]]
    return gaps, starts
