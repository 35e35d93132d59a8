"""The places that some words may mean, described so that a person can choose, and the search of the gazetteer."""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from pulsemap.db.factory import open_gazetteer
from pulsemap.review.scan import ScannedPassage
from pulsemap.review.view import Candidate, counted
from pulsemap.shared.geo.point import Point, read_focus
from pulsemap.shared.geoparser import Mention
from pulsemap.shared.geoparser.areas import kilometres
from pulsemap.shared.geoparser.diagnostics.explainer import describe_rival
from pulsemap.shared.geoparser.diagnostics.explanation import Explanation
from pulsemap.shared.geoparser.gazetteer import GazetteerEntry
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.geoparser.place_lookup import PlaceLookup
from pulsemap.shared.geoparser.weights import shipped_weights
from pulsemap.shared.runtime.errors import PulsemapError
from pulsemap.shared.text.excerpt import Span

MAX_CANDIDATES = 9  # one for each digit
_MAX_SIMILAR, _LEAST_SIMILARITY = 2, 0.75
_MAIN_PLACES = 5


class CandidateFinder:
    def __init__(self, gazetteer: str | None) -> None:
        self._gazetteer = open_gazetteer(gazetteer)
        self._prior = shipped_weights().prior
        self._mapped: dict[str, Mention] = {}  # by the key of their words
        self._mention_counts: Counter[str] = Counter()

    def note(self, name: str, mention: Mention) -> None:
        """Learn a place of this map. Such places explain odd spellings, and tell which namesakes are near."""
        self._mapped.setdefault(name, mention)
        self._mention_counts[name] += mention.scale == "point"

    def search(self, query: str, lang: str | None) -> list[Candidate]:
        """Find "Vienne" or "Vienne, France", or take "4.87, 45.52" as a point."""
        try:
            wanted = read_focus(query) if query.strip() else ""
        except ValueError as error:
            raise PulsemapError(f"Cannot search: {error}") from None
        if isinstance(wanted, Point):
            return [Candidate("The point that you typed", *wanted, detail=f"{wanted.lon}, {wanted.lat}")]
        return [self._described(entry) for entry in self._named(wanted, lang)[:MAX_CANDIDATES]]

    def for_words(
        self, passage: ScannedPassage, span: Span, dots: Sequence[Mention]
    ) -> tuple[list[Candidate], str]:
        """Return the places of the `dots` and then their rivals, and the reason for the choice in this passage."""
        start, end = span
        explanations = passage.reader.explain(passage.item)
        explanation = next((each for each in explanations if (each.start, each.end) == span), None) or next(
            (each for each in explanations if each.start < end and start < each.end), None
        )
        counts, placed = Counter(dot.gazetteer_id for dot in dots), {dot.gazetteer_id: dot for dot in dots}
        words = passage.text[start:end]
        namesakes = self._nearest_first(self._named(words, passage.item.post.lang), passage)
        named = {entry.place.id: entry for entry in namesakes}
        rivals = [each.gazetteer_id for each in explanation.candidates] if explanation else []
        ids = dict.fromkeys([*(each for each, _ in counts.most_common()), *rivals, *named])
        similar = (
            {}
            if dots
            else {each.gazetteer_id: each for each in self._similar(words) if each.gazetteer_id not in ids}
        )
        placed |= similar
        others = [each for each in passage.mentions if each.gazetteer_id not in ids and each.scale == "point"]
        candidates = []
        for each in [*list(ids)[: MAX_CANDIDATES - len(similar)], *similar]:
            if entry := named.get(each) or self._gazetteer.entry_with_id(each):
                candidate = self._described(entry)
            elif dot := placed.get(each):
                candidate = Candidate(dot.name, dot.lon, dot.lat, each)
            else:
                continue
            candidate.dots, candidate.is_guess = counts[each], each in similar
            details = [
                candidate.dots and f"{counted(candidate.dots, 'dot')} now",
                candidate.is_guess and "a similar name on your map",
                candidate.detail,
            ]
            if nearest := min(others, key=lambda other: kilometres(other, candidate), default=None):
                details.append(f"{kilometres(nearest, candidate):,.0f} km from {nearest.name}")
            candidate.detail = " · ".join(str(detail) for detail in details if detail)
            candidates.append(candidate)
        chosen = next((each for each in passage.mentions if each.start < end and start < each.end), None)
        return candidates, _reason(explanation, chosen, candidates)

    def _nearest_first(self, entries: list[GazetteerEntry], passage: ScannedPassage) -> list[GazetteerEntry]:
        """A country can have dozens of hamlets of one name, and only nine get a key."""
        around = [each for each in passage.mentions if each.scale == "point"] or [
            self._mapped[name] for name, _ in self._mention_counts.most_common(_MAIN_PLACES)
        ]
        return sorted(
            entries, key=lambda entry: min((kilometres(each, entry.place) for each in around), default=0)
        )

    def _similar(self, words: str) -> list[Mention]:
        key = key_of(words)
        names = [name for name in self._mapped if name[:1] == key[:1]]
        return [self._mapped[name] for name in get_close_matches(key, names, _MAX_SIMILAR, _LEAST_SIMILARITY)]

    def _named(self, name: str, lang: str | None) -> list[GazetteerEntry]:
        return self._lookup(lang).entries(name) if name else []

    def _lookup(self, lang: str | None = None) -> PlaceLookup:
        gazetteer = self._gazetteer.in_language(lang.partition("-")[0]) if lang else self._gazetteer
        return PlaceLookup(gazetteer, self._prior)

    def _described(self, entry: GazetteerEntry) -> Candidate:
        place = entry.place
        has_people = place.kind in ("town", "capital") and place.population
        detail = f"{place.kind} of {place.population:,}" if has_people else place.kind
        return Candidate(self._lookup().full_name(entry), place.lon, place.lat, place.id, detail)


def _reason(explanation: Explanation | None, chosen: Mention | None, candidates: list[Candidate]) -> str:
    if not chosen:
        if explanation and explanation.outcome != "kept":
            return f"Left out: {explanation.outcome}."
        unknown = "The gazetteer lacks this name. Search for another spelling, or click the map."
        return (
            "Left out: it did not read like a place here."
            if any(not each.is_guess for each in candidates)
            else unknown
        )
    numbers = {each.gazetteer_id: number for number, each in enumerate(candidates, 1)}
    rivals = explanation.candidates if explanation else []
    # An explanation is of the passage alone, without those before it.
    if not explanation or (rivals and rivals[0].gazetteer_id != chosen.gazetteer_id):
        why = "the passages before it point there"
    elif len(rivals) > 1 and (number := numbers.get(rivals[1].gazetteer_id)):
        why = explanation.why.replace(describe_rival(rivals[1]), f"place {number}")
    else:
        why = explanation.why
    return f"In the first passage, place {numbers.get(chosen.gazetteer_id, chosen.name)} was chosen because {why}."
