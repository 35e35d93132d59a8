"""Cluster documents into stories, by shared names, shared rare words and nearby dates.

Each document is compared with a few likely neighbours, so the work grows in step with the collection.
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from pulsemap.bots.curator.collection.store import Collection, Floats, Indices
from pulsemap.bots.curator.collection.word_counts import (
    document_frequencies,
    membership_matrix,
    normalise_rows,
    tf_idf_vectors,
)
from pulsemap.bots.curator.sampling.linkage import average_linkage
from pulsemap.shared.runtime.parallel import usable_cores

_KEY_WORDS = 20  # words by which a document looks for neighbours
_DOCUMENTS_PER_WORD = 40  # how many documents can be found through one word
_NEIGHBOURS = 20
_BLOCK = 2000  # rows that are worked on at once
_WORDS_AT_ONCE = 500_000
_PLAIN_WORD_WEIGHT = 0.5  # relative to a name
_BURST_DAYS = 21
_NEAR_DAYS = 7  # documents this far apart have a nearness of 0.5
_NEARNESS_UNDATED = 0.5
_SAME_SITE_FACTOR = 0.7  # a site's pages share a town, a style and a footer, whatever their subject
_STORY_THRESHOLD = 0.15  # the lowest mean similarity at which two groups merge
_CENTROID_WORDS = 30
_CENTROID_THRESHOLD = 0.17
_EVEN_ODDS_EVIDENCE = 2.5  # with this many distinctive words, a group is as likely a story as not
_SAME_DAY_EVIDENCE = 4  # a group that is all of one day gains this many distinctive words


class StoryClusters(NamedTuple):
    """Each field has a row for each document."""

    story: Indices  # the story's label
    reports: Floats  # the story's size, discounted by the doubt that it is a story
    centrality: Floats  # summed similarity to the story's other documents
    vectors: csr_array


def find_stories(collection: Collection, indices: Indices) -> StoryClusters:
    # numpy and scipy release the interpreter's lock, so threads can share the blocks of a matrix.
    with ThreadPoolExecutor(collection.jobs or usable_cores()) as threads:
        return _find_stories(collection, indices, threads)


def _find_stories(collection: Collection, indices: Indices, threads: Executor) -> StoryClusters:
    count, days = len(indices), collection.days[indices]
    vectors = _vectors(collection, indices)
    left, right, similarity = _neighbours(vectors, threads)
    # The pages of a book share its names without being reports of anything.
    names, issues = np.unique([collection.items[index].issue or "" for index in indices], return_inverse=True)
    is_apart = (issues[left] != issues[right]) | (names == "")[issues[left]]
    left, right, similarity = left[is_apart], right[is_apart], similarity[is_apart]
    similarity *= (1 + _nearness(days[left], days[right], _NEARNESS_UNDATED)) / 2
    names, sites = np.unique([collection.items[index].domain for index in indices], return_inverse=True)
    if len(names) > 1:
        similarity[sites[left] == sites[right]] *= _SAME_SITE_FACTOR

    group = average_linkage(count, left, right, similarity, _STORY_THRESHOLD)
    story = _merge_by_centroid(vectors, days, group, group[left], group[right], threads)[group]
    within = similarity * (story[left] == story[right])
    centrality = np.bincount(np.r_[left, right], np.r_[within, within], count).astype(float)
    return StoryClusters(story, _report_counts(vectors, days, story)[story], centrality, vectors)


def _merge_by_centroid(
    vectors: csr_array, days: Indices, group: Indices, left: Indices, right: Indices, threads: Executor
) -> Indices:
    """Merge groups whose centroids share their top words, and return each group's story.

    The many angles of a big story agree only in those words. So do a town's separate incidents, and only dates tell the
    two cases apart.
    """
    sizes, medians = np.bincount(group), _median_days(days, group)
    centroids = normalise_rows(
        _top_per_row(
            membership_matrix(group), _CENTROID_WORDS, threads, lambda rows: normalise_rows(rows @ vectors)
        )
    )
    centroids.sort_indices()
    may_merge = (left != right) & (sizes[left] + sizes[right] > 2)
    may_merge &= (medians[left] > 0) & (medians[right] > 0)
    left, right = _unique_pairs(left[may_merge], right[may_merge], len(sizes))
    nearness = _nearness(medians[left], medians[right], 0)
    similarity = _cosines(centroids, left, right, threads) * (1 + 2 * nearness) / 3
    return average_linkage(len(sizes), left, right, similarity, _CENTROID_THRESHOLD)


def _nearness(days: Indices, other_days: Indices, if_undated: float) -> Floats:
    return np.where(
        (days > 0) & (other_days > 0), _NEAR_DAYS / (_NEAR_DAYS + np.abs(days - other_days)), if_undated
    )


def _median_days(days: Indices, groups: Indices) -> Indices:
    sizes = np.bincount(groups)
    return days[np.lexsort((days, groups))].take(np.cumsum(sizes) - sizes // 2 - 1)


def _vectors(collection: Collection, indices: Indices) -> csr_array:
    """Return tf-idf vectors that favour names and bursty words. A town's or a paper's name recurs for years."""
    words, days = collection.words, collection.days[indices]
    counts = words.counts[indices]
    weights = _PLAIN_WORD_WEIGHT + (1 - _PLAIN_WORD_WEIGHT) * words.capitalised_share
    weights *= ~words.stop_word_mask()
    if days.any():
        periods = np.unique(days // _BURST_DAYS, return_inverse=True)[1]
        by_chance = ((np.bincount(periods) / len(indices)) ** 2).sum()
        in_period = _doc_freq_by_group(counts, periods)
        doc_freq = in_period.sum(axis=0)
        together = ((in_period * in_period).sum(axis=0) - doc_freq) / np.maximum(doc_freq * (doc_freq - 1), 1)
        weights *= 1 + np.where(doc_freq > 1, np.sqrt(np.maximum(together - by_chance, 0)), 0.5)
    return tf_idf_vectors(counts, weights)


def _doc_freq_by_group(matrix: csr_array, groups: Indices) -> csr_array:
    """For each group and word, count the group's documents that have the word."""
    has_word = csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)
    return membership_matrix(groups) @ has_word


def _report_counts(vectors: csr_array, days: Indices, story: Indices) -> Floats:
    """Return each story's size, discounted if it has neither close dates nor distinctive words, like routine news."""
    sizes = np.bincount(story)
    inside = _doc_freq_by_group(vectors, story)
    everywhere = inside.sum(axis=0)
    inside.data -= 1
    inside.eliminate_zeros()
    inside = inside.tocoo()
    shares = (inside.data / (sizes[inside.row] - 1)) ** 2 * inside.data / (everywhere[inside.col] - 1)
    near = np.bincount(story, _nearness(days, _median_days(days, story)[story], 0))
    from_dates = _SAME_DAY_EVIDENCE * np.maximum(near - 1, 0) / np.maximum(sizes - 1, 1)
    evidence = np.bincount(inside.row, shares, len(sizes)) + from_dates
    reports: Floats = 1 + (sizes - 1) * evidence**2 / (evidence**2 + _EVEN_ODDS_EVIDENCE**2)
    return reports


def _neighbours(vectors: csr_array, threads: Executor) -> tuple[Indices, Indices, Floats]:
    """Return the pairs of rows that are likely neighbours, and their cosines."""
    count = vectors.shape[0]
    shared = vectors.copy()
    shared.data *= (document_frequencies(vectors) > 1)[vectors.indices]
    shared.eliminate_zeros()
    keys = _top_per_row(shared, _KEY_WORDS, threads)
    postings = _top_in_block(keys.T.tocsr(), _DOCUMENTS_PER_WORD)
    likely = _top_per_row(keys, _NEIGHBOURS + 1, threads, lambda rows: rows @ postings).tocoo()
    left, right = _unique_pairs(likely.row.astype(np.intp), likely.col.astype(np.intp), count)
    return left, right, _cosines(shared, left, right, threads)


def _unique_pairs(left: Indices, right: Indices, count: int) -> tuple[Indices, Indices]:
    pairs = np.sort((np.minimum(left, right) * count + np.maximum(left, right))[left != right])
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)


def _cosines(vectors: csr_array, left: Indices, right: Indices, threads: Executor) -> Floats:
    def of_block(start: int, end: int) -> Floats:
        cosines: Floats = (vectors[left[start:end]] * vectors[right[start:end]]).sum(axis=1)
        return cosines

    # A long book's row is copied for each of its pairs, so the blocks are cut by their words.
    sizes = np.diff(vectors.indptr)
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes[left] + sizes[right]) // _WORDS_AT_ONCE, prepend=-1))
    return np.concatenate([np.zeros(0), *threads.map(of_block, cuts, [*cuts[1:], len(left)])])


def _top_per_row(
    matrix: csr_array,
    most: int,
    threads: Executor,
    transform: Callable[[csr_array], csr_array] = lambda rows: rows,
) -> csr_array:
    """Transform the rows block by block, and keep only the largest values of each. All values must be positive."""

    def of_block(start: int) -> csr_array:
        return _top_in_block(transform(matrix[start : start + _BLOCK]), most)

    return vstack(list(threads.map(of_block, range(0, matrix.shape[0], _BLOCK))))


def _top_in_block(matrix: csr_array, most: int) -> csr_array:
    sizes, starts = np.diff(matrix.indptr), matrix.indptr[:-1]
    edges = np.r_[0, np.cumsum(np.minimum(sizes, most))].astype(np.int32)
    kept = np.arange(edges[-1]) + np.repeat(starts - edges[:-1], np.diff(edges))
    # Rows of like length are padded to a dense array, in which numpy finds the largest without sorting.
    long_rows = np.flatnonzero(sizes > most)
    size_classes = (2 * np.log2(sizes[long_rows])).astype(int)
    for size_class in np.unique(size_classes):
        rows = long_rows[size_classes == size_class, None]
        columns = np.arange(sizes[rows].max())
        values = matrix.data.take(starts[rows] + columns, mode="clip") * (columns < sizes[rows])
        kept[edges[rows] + np.arange(most)] = starts[rows] + np.argpartition(values, -most)[:, -most:]
    return csr_array((matrix.data[kept], matrix.indices[kept], edges), shape=matrix.shape)
