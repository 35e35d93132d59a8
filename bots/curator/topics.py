"""Topics by scikit-learn's latent Dirichlet allocation."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bots.curator.collection import Collection, Numbers, Values
from bots.curator.words import holders_of

_MOST_WORDS = 10_000
_MOST_LEARNT = 4000  # documents; more change the topics little
_ROUNDS = 10
_TOLERANCE = 0.01  # of a document's shares; the default takes twice as long
_EVERYWHERE = 0.5  # a word in more of the documents tells none apart
_FEW = 20  # documents, among which every word counts


class Topics(NamedTuple):
    shares: Values  # of each topic in each document
    words: Numbers  # for each topic, its words from the likeliest on


def telling_counts(collection: Collection, numbers: Numbers) -> tuple[csr_array, Numbers]:
    """The counts of the commonest words that tell documents apart, and which words those are."""
    words = collection.words
    counts = words.counts[numbers]
    holders = holders_of(counts)
    holders[~words.is_telling] = 0
    if len(numbers) > _FEW:
        holders[(holders < 2) | (holders > _EVERYWHERE * len(numbers))] = 0
    kept = np.argsort(-holders, kind="stable")[: min(_MOST_WORDS, np.count_nonzero(holders))]
    chosen = counts[:, kept]
    edges = (chosen.indices.astype(np.int32), chosen.indptr.astype(np.int32))  # scikit-learn takes no other
    return csr_array((chosen.data, *edges), shape=chosen.shape), kept


def fit_topics(collection: Collection, numbers: Numbers, count: int, seed: int) -> Topics | None:
    """None if the documents have no telling words."""
    from sklearn.decomposition import LatentDirichletAllocation

    counts, words = telling_counts(collection, numbers)
    if not counts.nnz:
        return None
    model = LatentDirichletAllocation(
        min(count, len(numbers)), max_iter=_ROUNDS, mean_change_tol=_TOLERANCE, random_state=seed
    )
    model.fit(counts[np.sort(np.random.default_rng(seed).permutation(len(numbers))[:_MOST_LEARNT])])
    return Topics(model.transform(counts), words[np.argsort(-model.components_, axis=1, kind="stable")])
