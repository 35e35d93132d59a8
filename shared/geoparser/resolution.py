"""Choose among a name's places with the help of the text's other names."""

import math
from collections.abc import Hashable, Iterable, Sequence
from operator import mul

from msgspec import Struct

from shared.geoparser.candidates import Candidate, areas_of, lent_areas, size_of
from shared.geoparser.spots import FOLLOWED_BY_ITS_AREA, Spot
from shared.geoparser.weights import probability

_HOPELESS = -3  # log odds below which no support saves a name
_MOST_CANDIDATES = 20
_MOST_VOTERS = 4  # candidates of one name that lend support
_LEAST_VOTE = 0.03
_HALF_SUPPORT = 0.5  # the votes that give half of all the support that there is to have

Votes = dict[Hashable, float]


class Referent(Struct, gc=False):
    """A name in a text. All its mentions are taken to mean the same place."""

    key: str
    spots: list[Spot]
    candidates: list[Candidate]
    votes: Votes  # the chance that it lies in each area
    log_odds: float  # of its best mention
    weight: float  # the same as a probability


class Choice(Struct, gc=False):
    candidate: Candidate
    support: list[float]  # from 0 to 1, in the order of SUPPORT
    shares: list[float]  # the chance of each of the referent's candidates


def gather(spots: Iterable[Spot]) -> list[Referent]:
    by_key: dict[str, list[Spot]] = {}
    for spot in spots:
        by_key.setdefault(spot.name.key, []).append(spot)
    referents = []
    for key, namesakes in by_key.items():
        best = max([spot.log_odds for spot in namesakes]) if len(namesakes) > 1 else namesakes[0].log_odds
        if best > _HOPELESS:
            weight = probability(best)
            for group, candidates in _by_meaning(namesakes):
                referents.append(Referent(key, group, *_ballot(group[0], candidates), best, weight))
    return referents


def _by_meaning(namesakes: list[Spot]) -> Iterable[tuple[list[Spot], list[Candidate]]]:
    """A "Paris, Texas" settles a bare "Paris" in the same text, but not "Paris, France"."""
    first = namesakes[0].candidates
    for spot in namesakes:
        if spot.candidates is not first:
            break
    else:
        return ((namesakes, first),)
    settled = next((spot for spot in namesakes if FOLLOWED_BY_ITS_AREA in spot.flags), None)
    groups: dict[str, tuple[list[Spot], list[Candidate]]] = {}
    for spot in namesakes:
        candidates = (settled if settled and spot.candidates is spot.name.candidates else spot).candidates
        groups.setdefault(candidates[0].place.id, ([], candidates))[0].append(spot)
    return groups.values()


def _ballot(spot: Spot, candidates: list[Candidate]) -> tuple[list[Candidate], Votes]:
    name = spot.name
    if candidates is not name.candidates:
        return _new_ballot(candidates)
    if name.ballot is None:
        name.ballot = _new_ballot(candidates)
    return name.ballot


def _new_ballot(candidates: list[Candidate]) -> tuple[list[Candidate], Votes]:
    running = candidates[:_MOST_CANDIDATES]
    for candidate in running:
        candidate.areas = candidate.areas or areas_of(candidate.place)
    if len(running) == 1:
        return running, dict.fromkeys(lent_areas(running[0]), 1.0)
    votes: Votes = {}
    for candidate, share in zip(
        running[:_MOST_VOTERS], _shares([each.prior for each in running]), strict=False
    ):
        if share > _LEAST_VOTE:
            for area in lent_areas(candidate):
                votes[area] = votes.get(area, 0) + share
    return running, votes


def _shares(scores: list[float]) -> list[float]:
    odds = list(map(math.exp, scores))
    total = sum(odds)
    return [each / total for each in odds]


def _is_worldly(voter: Referent) -> bool:
    return voter.candidates[0].place.kind in ("country", "capital")


class Poll:
    """Where a text's names lie. Adding up votes by area, and not pair by pair, keeps the work linear."""

    def __init__(self, referents: list[Referent], weights: Sequence[float]) -> None:
        """The weights are those of the prior, and then of SUPPORT."""
        self._prior_weight, *self._weights = weights
        self._voters = {referent.key: referent for referent in reversed(referents)}
        self.turnout = self._worldly = 0.0
        self._total: Votes = {}
        total = self._total
        for voter in self._voters.values():
            weight = voter.weight
            self.turnout += weight
            self._worldly += weight * _is_worldly(voter)
            for area, vote in voter.votes.items():
                total[area] = total.get(area, 0) + weight * vote

    def worldliness(self, referent: Referent) -> float:
        """The share of the other names that are countries and capitals. Among those, Washington is no village."""
        voter = self._voters[referent.key]
        return (self._worldly - voter.weight * _is_worldly(voter)) / (self.turnout - voter.weight + 1)

    def support(self, referent: Referent, candidate: Candidate) -> list[float]:
        """What the other names lend it."""
        voter, total, half = self._voters[referent.key], self._total, _HALF_SUPPORT
        own, weight = voter.votes, voter.weight
        support = [
            1 - half / (total[area] - weight * own.get(area, 0) + half) if area in total else 0.0
            for area in candidate.areas
        ]
        country, region, district, near, near_too, _, _ = support
        others = self.turnout - weight + half
        support += (
            (region + district + near + near_too) * size_of(candidate.place),
            half * country / (1 - country) / others,
            half * region / (1 - region) / others,
            self.worldliness(referent) * size_of(candidate.place),
        )
        return support

    def choose(self, referent: Referent) -> Choice:
        candidates = referent.candidates
        if len(candidates) == 1:
            return Choice(candidates[0], self.support(referent, candidates[0]), [1.0])
        voter, total = self._voters[referent.key], self._total
        scores = []
        for each in candidates:
            score, country = self._prior_weight * each.prior, each.areas[0]
            # Most lie in a country that no other name points to. To pass them over saves much and loses little.
            if country in total and total[country] - voter.weight * voter.votes.get(country, 0) > _LEAST_VOTE:
                score += sum(map(mul, self._weights, self.support(referent, each)))
            else:
                score += self._weights[-1] * self.worldliness(referent) * size_of(each.place)
            scores.append(score)
        best = candidates[scores.index(max(scores))]
        return Choice(best, self.support(referent, best), _shares(scores))
