"""Print the geoparser's start-up cost, speed and accuracy: `python -m benchmarks.geoparser`.

The shipped weights were fitted on these sets. For held-out scores see `benchmarks.geoparser_fit`.
"""

import resource
import time

from benchmarks.geoparser_sets import Document, answer_all, hints, load_sets, passages, print_scores, score
from db import open_geoparser


def print_speed(title: str, documents: list[Document]) -> None:
    geoparser = open_geoparser()
    characters = sum(len(document["text"]) for document in documents)
    questions = [(document["text"], hints(document)) for document in documents]
    for caches in "empty", "full":
        started = time.process_time()
        for text, known in questions:
            geoparser.parse(text, **known)
        seconds = time.process_time() - started
        rates = f"{characters / seconds:,.0f} characters/s, {len(documents) / seconds:,.0f} texts/s"
        print(f"{title}, caches {caches} at first: {rates}")


def print_peak_memory() -> None:
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main() -> None:
    geoparser = open_geoparser()
    geoparser.parse("Le bateau de Genève est arrivé.", lang="fr")
    print(f"From launch to the first answer: {time.process_time():.2f} s of CPU")
    print_peak_memory()
    sets = load_sets()
    documents = [document for each in sets.values() for document in each]
    print_speed("Whole documents", documents)
    print_peak_memory()
    print_speed("Passages", [piece for document in documents for piece in passages(document)])
    print_scores("Whole documents", score(sets, answer_all(geoparser, sets, in_passages=False)))
    print_scores("Passages", score(sets, answer_all(geoparser, sets, in_passages=True)))


if __name__ == "__main__":
    main()
