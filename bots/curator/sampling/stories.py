"""Grouping the documents that tell the same story: they share names and rare words, and often their week.

Each document is compared with a few likely neighbours, so the work grows in step with the collection.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bots.curator.collection import Collection, Numbers, Values
from bots.curator.sampling.linkage import average_linkage
from bots.curator.words import weighted

_KEY_WORDS = 20  # by which a document looks for neighbours
_HOLDERS = 40  # of a word, who can be found by it
_NEIGHBOURS = 20
_BLOCK = 2000  # documents whose neighbours are sought at once
_PLAIN_WORD = 0.5  # its weight, beside that of a name
_BURST_DAYS = 21
_NEAR_DAYS = 7  # documents far apart in time count half as alike, and at this distance three quarters
_NEARNESS_UNDATED = 0.25
_SAME_SITE = 0.7  # its pages share a town, a style and a footer, whatever they tell
_SAME_STORY = 0.13  # the least mean likeness between two groups that are joined
_EVEN_ODDS = 1.5  # so many words of its own make a group as likely a story as not


class Stories(NamedTuple):
    """Each field has a row for each document."""

    story: Numbers  # its story's number
    reports: Values  # how many tell its story, less a share for the doubt that it is one
    centrality: Values  # its summed likeness to the others of its story
    vectors: csr_array


def find_stories(collection: Collection, numbers: Numbers) -> Stories:
    count, days = len(numbers), collection.days[numbers]
    vectors = _vectors(collection, numbers)
    ones, others, likeness = _neighbours(vectors)

    nearness = _NEAR_DAYS / (_NEAR_DAYS + np.abs(days[ones] - days[others]))
    nearness[(days[ones] == 0) | (days[others] == 0)] = _NEARNESS_UNDATED
    likeness *= (1 + nearness) / 2
    names, sites = np.unique([collection.items[number].domain for number in numbers], return_inverse=True)
    if len(names) > 1:
        likeness[sites[ones] == sites[others]] *= _SAME_SITE

    story = np.unique(average_linkage(count, ones, others, likeness, _SAME_STORY), return_inverse=True)[1]
    within = likeness * (story[ones] == story[others])
    centrality = np.bincount(np.r_[ones, others], np.r_[within, within], count).astype(float)
    return Stories(story, _reports(vectors, story)[story], centrality, vectors)


def _vectors(collection: Collection, numbers: Numbers) -> csr_array:
    """Names weigh more, and so do words that come in a burst. A town's or a paper's name goes on for years."""
    words, days = collection.words, collection.days[numbers]
    counts = words.counts[numbers]
    weights = (_PLAIN_WORD + (1 - _PLAIN_WORD) * words.capitalised) * ~words.among_commonest()
    if days.any():
        periods = np.unique(days // _BURST_DAYS, return_inverse=True)[1]
        by_chance = ((np.bincount(periods) / len(numbers)) ** 2).sum()
        in_period = _holders(counts, periods)
        holders = in_period.sum(axis=0)
        together = ((in_period * in_period).sum(axis=0) - holders) / np.maximum(holders * (holders - 1), 1)
        weights *= 1 + np.where(holders > 1, np.sqrt(np.maximum(together - by_chance, 0)), 0.5)
    return weighted(counts, weights)


def _holders(matrix: csr_array, groups: Numbers) -> csr_array:
    """For each group and word, how many of the group's documents have it."""
    members = csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))
    return members @ csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def _reports(vectors: csr_array, story: Numbers) -> Values:
    """A story has words of its own, which most of its documents have and few others. One paper's routine has not."""
    sizes = np.bincount(story)
    inside = _holders(vectors, story)
    everywhere = inside.sum(axis=0)
    inside.data -= 1
    inside.eliminate_zeros()
    inside = inside.tocoo()
    shares = (inside.data / (sizes[inside.row] - 1)) ** 2 * inside.data / (everywhere[inside.col] - 1)
    own = np.bincount(inside.row, shares, len(sizes))
    return 1 + (sizes - 1) * own / (own + _EVEN_ODDS)


def _neighbours(vectors: csr_array) -> tuple[Numbers, Numbers, Values]:
    """Pairs of rows, and their cosines."""
    count = vectors.shape[0]
    shared = vectors.copy()
    shared.data *= (np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1)[vectors.indices]
    shared.eliminate_zeros()
    keys = _largest(shared, _KEY_WORDS)
    holders = _largest(keys.T.tocsr(), _HOLDERS)
    found = []
    for start in range(0, count, _BLOCK):
        likely = _largest(keys[start : start + _BLOCK] @ holders, _NEIGHBOURS + 1).tocoo()
        rows, columns = likely.row.astype(np.intp) + start, likely.col.astype(np.intp)
        found.append((np.minimum(rows, columns) * count + np.maximum(rows, columns))[rows != columns])
    ones, others = np.divmod(np.unique(np.concatenate(found)), count)
    likeness = np.zeros(len(ones))
    for start, end in pairwise([*range(0, len(ones), _BLOCK * 5), len(ones)]):
        likeness[start:end] = (shared[ones[start:end]] * shared[others[start:end]]).sum(axis=1)
    return ones, others, likeness


def _largest(matrix: csr_array, most: int) -> csr_array:
    """Only the largest values of each row, all of which lie between 0 and 1."""
    sizes = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    order = np.argsort(rows - matrix.data.astype(np.float64) / 2)
    kept = order[np.arange(len(rows)) - matrix.indptr[rows] < most]
    starts = np.r_[0, np.cumsum(np.minimum(sizes, most))]
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)
