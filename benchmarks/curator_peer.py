"""The script that one would write instead: python -m benchmarks.curator_peer FILE.jsonl [SEED]

tf-idf, k-means with 28 clusters, and the document nearest to each middle, as Hypercane's `cluster kmeans` and
`score distance-from-centroid` give. It drops exact copies, and takes scikit-learn's quicker k-means. It prints ids.
"""

import json
import sys
from pathlib import Path

from sklearn.cluster import MiniBatchKMeans
from sklearn.feature_extraction.text import TfidfVectorizer


def sample(path: Path, seed: int, size: int = 28) -> list[str]:
    with path.open("rb") as lines:
        ids = {f"{record['title']}\n{record['text']}": record["id"] for record in map(json.loads, lines)}
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(ids)
    distances = MiniBatchKMeans(size, random_state=seed).fit_transform(vectors)
    listed = list(ids.values())
    return [listed[row] for row in dict.fromkeys(distances.argmin(axis=0))]


if __name__ == "__main__":
    print("\n".join(sample(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)))
