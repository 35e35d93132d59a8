"""Fit the geoparser's weights on the labelled sets.

    python -m benchmarks.geoparser_fit             # rewrites shared/geoparser/weights.json
    python -m benchmarks.geoparser_fit --folds 3   # only prints cross-validated scores

Each of the four models is fitted on the output of those before it.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.geoparser_sets import (
    Answers,
    Document,
    Sets,
    answer_all,
    hints,
    load_sets,
    passages,
    print_scores,
    score,
)
from db.factory import open_gazetteer
from shared.geo import Point
from shared.geoparser.candidates import Candidate, Setting, kilometres, prior_features
from shared.geoparser.engine import GazetteerGeoparser, setting_of
from shared.geoparser.gazetteer import Gazetteer
from shared.geoparser.names import name_features
from shared.geoparser.recognition import Recogniser, Spot
from shared.geoparser.resolution import Poll, gather, verdict_features
from shared.geoparser.spotting import without_addresses
from shared.geoparser.weights import Features, Linear, Weights

WEIGHTS_FILE = Path(__file__).parent.parent / "shared" / "geoparser" / "weights.json"
RAREST_FEATURE = 6  # examples; a rarer feature would only memorise its text

Example = tuple[Features, bool]
Reading = tuple[Document, Setting, Recogniser, list[Spot]]


def read(gazetteer: Gazetteer, weights: Weights, documents: list[Document]) -> Iterator[Reading]:
    geoparser = GazetteerGeoparser(gazetteer, weights)
    for document in documents:
        setting = setting_of(document["text"], **hints(document))
        recogniser = geoparser.recogniser(setting.lang)
        yield (
            document,
            setting,
            recogniser,
            recogniser.recognise(without_addresses(document["text"]), setting),
        )


def label_of(spot: Spot, document: Document) -> Document | None:
    return next((t for t in document["toponyms"] if t["start"] < spot.end and spot.start < t["end"]), None)


def point_of(spots: list[Spot], document: Document) -> Document | None:
    labels = (label_of(spot, document) for spot in spots)
    return next((label for label in labels if label and "lat" in label and not label.get("optional")), None)


def is_right(candidate: Candidate, label: Document) -> bool:
    return bool(kilometres(candidate.place, Point(label["lon"], label["lat"])) <= label["within_km"])


def prior_examples(readings: Iterator[Reading]) -> Iterator[list[Example]]:
    for document, setting, _, spots in readings:
        for spot in {spot.name.key: spot for spot in spots}.values():
            if label := point_of([spot], document):
                yield [(prior_features(c.entry, setting), is_right(c, label)) for c in spot.name.candidates]


def recognition_examples(readings: Iterator[Reading]) -> Iterator[Example]:
    for document, setting, recogniser, spots in readings:
        text = document["text"]
        for spot in spots:
            label = label_of(spot, document)
            if label and label.get("optional"):
                continue
            features: Features = dict(Counter(spot.flags))
            if not spot.is_abbreviation:
                spelling = text[spot.start : spot.end]
                features |= name_features(spot.name, spelling, spot.match.repair, recogniser.lexicon, setting)
                features |= dict.fromkeys(
                    recogniser.context.flags(text, spot.start, spot.end, spot.name.sort), 1
                )
            yield features, label is not None


def support_examples(readings: list[Reading]) -> Iterator[list[Example]]:
    for document, _, _, spots in readings:
        referents = gather(spots)
        poll = Poll(referents)
        for referent in referents:
            if label := point_of(referent.spots, document):
                yield [(poll.support_features(referent, c), is_right(c, label)) for c in referent.candidates]


def verdict_examples(readings: list[Reading], support: Linear) -> Iterator[Example]:
    for document, _, _, spots in readings:
        referents = gather(spots)
        poll = Poll(referents)
        for referent in referents:
            choice = poll.choose(referent, support)
            features = verdict_features(referent, choice)
            for spot in referent.spots:
                label = label_of(spot, document)
                if label is None or not label.get("optional"):
                    right = label is not None and ("lat" not in label or is_right(choice.candidate, label))
                    yield features | {"this mention": spot.log_odds}, right


def fit_classifier(examples: list[Example]) -> Linear:
    seen = Counter(name for features, _ in examples for name, value in features.items() if value)
    vectoriser = DictVectorizer().fit([{name: 1 for name in seen if seen[name] >= RAREST_FEATURE}])
    matrix = vectoriser.transform(features for features, _ in examples)
    model = LogisticRegression(C=0.3, fit_intercept=False, solver="newton-cg")
    model.fit(matrix, [right for _, right in examples])
    return Linear(zip(vectoriser.feature_names_, model.coef_[0].round(3).tolist(), strict=True))


def fit_ranker(choices: Iterator[list[Example]]) -> Linear:
    """Maximise the share that a softmax over each choice gives to its right answers."""
    groups = [group for group in choices if len({right for _, right in group}) == 2]
    vectoriser = DictVectorizer(sparse=False)
    matrix = vectoriser.fit_transform(features for group in groups for features, _ in group)
    right = np.array([right for group in groups for _, right in group])
    group_of = np.repeat(np.arange(len(groups)), [len(group) for group in groups])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(matrix @ weights)
        total, total_right = np.bincount(group_of, odds), np.bincount(group_of, odds * right)
        slope = odds / total[group_of] - odds * right / total_right[group_of]
        return np.log(total / total_right).sum() + weights @ weights, matrix.T @ slope + 2 * weights

    fitted = minimize(loss_and_gradient, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    return Linear(zip(vectoriser.feature_names_, fitted.round(3).tolist(), strict=True))


def fit(gazetteer: Gazetteer, documents: list[Document]) -> Weights:
    weights = Weights(Linear(), Linear(), Linear(), Linear())
    weights = weights._replace(prior=fit_ranker(prior_examples(read(gazetteer, weights, documents))))
    pieces = [piece for document in documents for piece in passages(document)]
    # Some passages are also read as if their language had no cue words, to fit the bias for such languages.
    pieces += [piece | {"lang": "other"} for piece in pieces[::10] if piece["lang"] == "en"]
    for _ in range(2):  # the second round knows which neighbours in a list are likely places
        examples = list(recognition_examples(read(gazetteer, weights, pieces)))
        weights = weights._replace(recognition=fit_classifier(examples))
    readings = list(read(gazetteer, weights, documents + pieces))
    support = fit_ranker(support_examples(readings))
    return weights._replace(
        support=support, verdict=fit_classifier(list(verdict_examples(readings, support)))
    )


def cross_validate(gazetteer: Gazetteer, sets: Sets, folds: int) -> None:
    """Folds are runs of neighbouring documents, which often share a source or a story."""
    answers: dict[bool, Answers] = {mode: {name: [] for name in sets} for mode in (False, True)}
    for fold in range(folds):
        held_out, training = {}, []
        for name, documents in sets.items():
            start, end = len(documents) * fold // folds, len(documents) * (fold + 1) // folds
            held_out[name] = documents[start:end]
            training += documents[:start] + documents[end:]
        geoparser = GazetteerGeoparser(gazetteer, fit(gazetteer, training))
        for in_passages, collected in answers.items():
            for name, answered in answer_all(geoparser, held_out, in_passages=in_passages).items():
                collected[name] += answered
    print_scores("Whole documents, held out", score(sets, answers[False]))
    print_scores("Passages, held out", score(sets, answers[True]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folds", type=int, help="cross-validate, and write nothing")
    folds = parser.parse_args().folds
    gazetteer, sets = open_gazetteer(), load_sets()
    if folds:
        cross_validate(gazetteer, sets, folds)
    else:
        weights = fit(gazetteer, [document for documents in sets.values() for document in documents])
        WEIGHTS_FILE.write_text(json.dumps(weights._asdict(), indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
