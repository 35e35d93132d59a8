"""Judge each spotted name by its spelling and its neighbours."""

from functools import lru_cache, partial
from itertools import pairwise

from shared.geoparser.candidates import Setting
from shared.geoparser.context import Context
from shared.geoparser.cues import GIVEN_NAMES
from shared.geoparser.lexicon import CACHE_SIZE, Lexicon
from shared.geoparser.names import name_features, read_name
from shared.geoparser.spots import FOLLOWED_BY_ITS_AREA, WIDEST_GAP, Spot, narrow, tie_neighbours
from shared.geoparser.spotting import Spotter, without_addresses
from shared.geoparser.weights import Features, Weights

# Log odds for cases that the labelled sets are too poor in to fit.
_LEAST_WITH_AREA = -1.0  # "Normal, Illinois" is a town, however common the word
_LEAST_AS_ITS_AREA = 2.0  # for the code in "Raleigh, NC", which the gazetteer has confirmed
_LEAST_AROUND_HASHTAG = 1.5  # a hashtag is a whole name, whatever stands beside it
_MOST_IN_ANOTHER_NAME = -2.5  # the sets label streets, so they reward taking Oxford Road for Oxford
_NOT_WORTH_READING = -4.5  # no context makes a place of a spelling with worse odds


class Recogniser:
    """For one language."""

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self.lexicon = lexicon
        self.context = Context(lexicon, weights.recognition)
        self._weights = weights.recognition
        self._spotter = Spotter(lexicon)
        self._name = lru_cache(CACHE_SIZE)(partial(read_name, lexicon=lexicon, weights=weights))

    def recognise(self, text: str, setting: Setting) -> list[Spot]:
        text = without_addresses(text)
        spotted = [
            Spot(
                start,
                end,
                name := self._name(text[start:end], match.key, match.repair, setting),
                name.candidates,
            )
            for start, end, match in self._spotter.spot(text)
        ]
        tie_neighbours(text, spotted)
        spots = []
        for spot in spotted:
            if (
                spot.name.log_odds > _NOT_WORTH_READING
                or spot.name.qualifiers
                or FOLLOWED_BY_ITS_AREA in spot.flags
            ):
                spot.before, spot.after = self.context.sides(text, spot.start, spot.end)
                narrow(text, spot)
                if spot.candidates:
                    self._weigh(text, spot)
                    spots.append(spot)
        for first, second in pairwise(spots):
            if second.start - first.end <= WIDEST_GAP:
                first.odds_beside += second.log_odds
                second.odds_beside += first.log_odds
        return spots

    def features(self, spot: Spot, setting: Setting) -> Features:
        """What its log odds add up, for fitting and explaining."""
        name = spot.name
        flags = [
            flag
            for side in (spot.before, spot.after)
            for flag in self.context.flags(side, name.sort, name.use)
        ]
        features = dict.fromkeys((*flags, *spot.flags), 1.0)
        if spot.candidates[0].entry.form == "qualifier":
            return features
        return features | name_features(name, setting, self.lexicon)

    def _weigh(self, text: str, spot: Spot) -> None:
        name, form = spot.name, spot.candidates[0].entry.form
        spelling = 0.0 if form == "qualifier" else name.log_odds  # "Va." is not judged as a village called Va
        weigh = self.context.weigh
        context = weigh(spot.before, name.sort, name.use) + weigh(spot.after, name.sort, name.use)
        if spot.flags:
            context += self._weights.total(dict.fromkeys(spot.flags))
            if FOLLOWED_BY_ITS_AREA in spot.flags:
                spelling = max(spelling, _LEAST_WITH_AREA)
            if "abbreviation" in spot.flags:
                context = max(context, _LEAST_AS_ITS_AREA)
        if text[spot.start - 1 : spot.start] == "#":
            context = max(context, _LEAST_AROUND_HASHTAG)
        elif _is_part_of_another_name(spot):
            spot.is_claimed = True
            context = min(context, _MOST_IN_ANOTHER_NAME - spelling)
        spot.has_last_dot = text[spot.end - 2 : spot.end + 1 : 2] == ".."
        spot.context_odds = context
        spot.log_odds = spelling + context


def _is_part_of_another_name(spot: Spot) -> bool:
    if spot.name.key in GIVEN_NAMES and spot.after.may_be_a_surname:
        return spot.before.role != "locative" and not spot.flags
    return spot.after.claims_the_name or spot.before.claims_the_name
