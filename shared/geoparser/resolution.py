"""Choose among a name's places with the help of the text's other names, and judge the choice."""

import math
from collections import defaultdict
from collections.abc import Hashable

from msgspec import Struct

from shared.geoparser.candidates import Candidate
from shared.geoparser.recognition import FOLLOWED_BY_ITS_AREA, Spot
from shared.geoparser.weights import Features, Linear, probability

_HOPELESS = -4  # log odds below which no support saves a name
_MOST_CANDIDATES = 25
_MOST_VOTERS = 3  # candidates of one name that lend support
_SUPPORT = ("same country", "same region", "same district", "same cell")


class Referent(Struct, gc=False):
    """A name in a text. All its mentions are taken to mean the same place."""

    spots: list[Spot]
    candidates: list[Candidate]
    votes: dict[Hashable, float]  # what it lends to the areas where it may lie


class Choice(Struct, gc=False):
    candidate: Candidate
    confidence: float  # its share among the candidates
    features: Features


def gather(spots: list[Spot]) -> list[Referent]:
    by_key = defaultdict(list)
    for spot in spots:
        by_key[spot.name.key].append(spot)
    referents = []
    for namesakes in by_key.values():
        best = max([spot.log_odds for spot in namesakes])
        if best > _HOPELESS:
            for group, candidates in _by_meaning(namesakes):
                candidates = candidates[:_MOST_CANDIDATES]
                referents.append(Referent(group, candidates, _votes(candidates, probability(best))))
    return referents


def _by_meaning(namesakes: list[Spot]) -> list[tuple[list[Spot], list[Candidate]]]:
    """A "Paris, Texas" settles a bare "Paris" in the same text, but not "Paris, France"."""
    if len(namesakes) == 1:
        return [(namesakes, namesakes[0].candidates)]
    settled = next((spot for spot in namesakes if FOLLOWED_BY_ITS_AREA in spot.flags), None)
    groups: dict[str, tuple[list[Spot], list[Candidate]]] = {}
    for spot in namesakes:
        candidates = (settled if settled and spot.candidates is spot.name.candidates else spot).candidates
        groups.setdefault(candidates[0].place.id, ([], candidates))[0].append(spot)
    return list(groups.values())


def _areas(candidate: Candidate) -> tuple[Hashable, ...]:
    place = candidate.place
    return place.country, place.region, place.district, candidate.cell


def _shares(scores: list[float]) -> list[float]:
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


def _votes(candidates: list[Candidate], weight: float) -> dict[Hashable, float]:
    votes: dict[Hashable, float] = defaultdict(float)
    shares = _shares([each.prior for each in candidates])
    for candidate, share in zip(candidates[:_MOST_VOTERS], shares, strict=False):
        for area in _areas(candidate):
            if area:
                votes[area] += weight * share
    return votes


class Poll:
    """Where a text's names lie. Adding up votes by area, and not pair by pair, keeps the work linear."""

    def __init__(self, referents: list[Referent]) -> None:
        self._by_name: dict[str, dict[Hashable, float]] = {}
        self._total: dict[Hashable, float] = defaultdict(float)
        for referent in referents:
            self._by_name.setdefault(referent.spots[0].name.key, referent.votes)
        for votes in self._by_name.values():
            for area, vote in votes.items():
                self._total[area] += vote

    def support_features(self, referent: Referent, candidate: Candidate) -> Features:
        own = self._by_name[referent.spots[0].name.key]
        features = {"prior": candidate.prior}
        for feature, area in zip(_SUPPORT, _areas(candidate), strict=True):
            if area in self._total:
                others = self._total[area] - own.get(area, 0)
                features[feature] = others / (others + 0.5)
        return features

    def choose(self, referent: Referent, weights: Linear) -> Choice:
        features = [self.support_features(referent, each) for each in referent.candidates]
        if len(features) == 1:
            return Choice(referent.candidates[0], 1, features[0])
        shares = _shares([weights.weigh(each) for each in features])
        best = shares.index(max(shares))
        return Choice(referent.candidates[best], shares[best], features[best])


def verdict_features(referent: Referent, choice: Choice) -> Features:
    """What all the mentions of a name share. Each adds its own log odds, as "this mention"."""
    odds = [spot.log_odds for spot in referent.spots]
    return {
        **choice.features,
        "bias": 1,
        choice.candidate.place.kind: 1,
        "confidence": choice.confidence,
        "best mention": max(odds),
        "worst mention": min(odds),  # "Mr Hamilton" warns against every other "Hamilton"
        "mean mention": sum(odds) / len(odds),
        "mentions": math.log(len(odds)),
        FOLLOWED_BY_ITS_AREA: any(FOLLOWED_BY_ITS_AREA in spot.flags for spot in referent.spots),
    }
