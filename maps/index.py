"""The search index of one segment: its words in order, each with the rows and positions where it stands."""

from itertools import pairwise

import numpy as np

from maps.folder import SiteFolder
from maps.packing import pack, packed_sizes
from maps.vocabulary import Occurrences

# A search loads about one shard per word and segment.
SHARD_BYTES = 32_000


def write_index(found: Occurrences, folder: SiteFolder) -> list[tuple[str, str, str]]:
    """Write the shards. Returns the first word of each, its file, and the file that only phrases need."""
    words = found.words
    if not words:
        return []
    pairs = np.sort(found.word_numbers << 32 | np.arange(len(found.word_numbers)))
    order = pairs & 0xFFFFFFFF
    starts = np.searchsorted(pairs >> 32, np.arange(len(words) + 1))
    rows = found.text_numbers[order]
    lengths = np.bincount(found.text_numbers)
    positions = order - (np.cumsum(lengths) - lengths)[rows]
    gaps = np.diff(rows, prepend=0)
    gaps[starts[:-1]] = rows[starts[:-1]]

    sizes = np.add.reduceat(packed_sizes(gaps), starts[:-1]) + [len(word) + 2 for word in words]
    # A very common word has a shard to itself, or a search for its neighbours would load it too.
    is_large = sizes > SHARD_BYTES
    cuts = np.flatnonzero((np.diff(np.cumsum(sizes) // SHARD_BYTES) > 0) | is_large[:-1]) + 1
    directory = []
    for first, end in pairwise([0, *cuts, len(words)]):
        span = slice(starts[first], starts[end])
        shard = {
            "words": " ".join(words[first:end]),
            "counts": pack(np.diff(starts[first : end + 1])),
            "gaps": pack(gaps[span]),
        }
        files = folder.add_data("index", shard), folder.add_data("positions", pack(positions[span]))
        directory.append((words[first], *files))
    return directory
