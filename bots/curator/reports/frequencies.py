"""Hypercane's table of terms or entities, and the ways to rank it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FREQUENCY, TF_IDF = "Frequency in Corpus", "Corpus TF-IDF"
HEADINGS = (FREQUENCY, "Probability in Corpus", "Document Frequency", "Inverse Document Frequency", TF_IDF)

Table = list[list[object]]


class Frequencies(NamedTuple):
    uses: NDArray[np.intp]
    holders: NDArray[np.intp]  # how many documents have each
    documents: int

    def ranked(self, rank: str, top: int | None) -> dict[int, list[object]]:
        """The cells under `HEADINGS` of the first ones, by their positions."""
        uses, holders, total = self.uses, self.holders, self.uses.sum()
        rarity = np.log((self.documents + 1) / holders)
        first = {"frequency": uses, "documents": holders, "tf-idf": uses * rarity}[rank]
        return {
            at: [
                uses[at],
                f"{uses[at] / total:.6g}",
                holders[at],
                rarity[at].round(4),
                (uses[at] * rarity[at]).round(4),
            ]
            for at in np.lexsort((-uses, -holders, -first))[:top].tolist()
        }
