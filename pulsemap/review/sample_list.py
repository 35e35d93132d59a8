"""The list in which the dots of a random sample are judged, and the precision that follows from it."""

from collections.abc import Callable
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from pulsemap.bots.mapbot.geojson import GeoJsonFile
from pulsemap.review.candidates import CandidateFinder
from pulsemap.review.precision import precision_statement
from pulsemap.review.queue import CONFIRM
from pulsemap.review.rulings import Rulings, Use
from pulsemap.review.sample import FORMAT_VERSION, Sample, SampledDot, Verdict, draw_sample, map_digest
from pulsemap.review.scan import ScannedPassage
from pulsemap.review.view import Action, Candidate, DecideRequest, Item, Row, SavedDecision, StaleRequest
from pulsemap.shared.config import Config
from pulsemap.shared.geo.point import Point
from pulsemap.shared.geoparser import Mention
from pulsemap.shared.geoparser.areas import kilometres
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.messaging.state.json_files import save_versioned
from pulsemap.shared.runtime.errors import PulsemapError, SetupError
from pulsemap.shared.storage.digest import digest

_SAME_SPOT_KM = 0.1
_WRONG, _UNSURE = Action("n", "Wrong, remove it", "reject"), Action("t", "Cannot tell", "unsure")
_OUTCOMES = {"right": "right", "wrong": "wrong", "unsure": "cannot tell", None: ""}


class SampleList:
    title = "Random sample"
    when_empty = "How many of this map's dots are right?"

    def __init__(
        self,
        config: Config,
        rulings: Rulings,
        finder: CandidateFinder,
        read_passage: Callable[[str], ScannedPassage | None],
    ) -> None:
        self._rulings, self._finder, self._read_passage = rulings, finder, read_passage
        self._geopulses = GeoJsonFile(config.geopulses)
        self._path = config.data / "review-sample.json"
        self._map_digest = lru_cache(1)(lambda _stamp: map_digest(self._geopulses))
        self._use(self._load())

    def draw(self, size: int) -> None:
        sample = draw_sample(self._geopulses, size, self._sample.seed + 1 if self._sample else 1)
        if not sample.dots:
            raise PulsemapError(f"There are no dots in {self._geopulses.path} to draw from.")
        save_versioned(self._path, sample)
        self._use(sample)

    def has_map_changed(self) -> bool:
        return bool(self._sample and self._map_digest(self._geopulses.stamp()) != self._sample.map_digest)

    def statement(self, *, has_map_changed: bool) -> str | None:
        return precision_statement(self._sample, has_map_changed=has_map_changed) if self._sample else None

    def ids(self) -> list[str]:
        return list(self._dots)

    def is_waiting(self, item: str) -> bool:
        return not self._dots[item].verdict

    def row(self, item: str) -> Row:
        dot = self._dots[item]
        return Row(item, dot.place, f"dot {item.partition('-')[2]}", _OUTCOMES[dot.verdict])

    def item(self, item: str) -> Item:
        dot = self._dots[item]
        summary = f"Dot {item.partition('-')[2]} of {len(self._dots)}. Does the passage mean this place?"
        here = Candidate(dot.place, dot.lon, dot.lat, dot.gazetteer_id, dots=1)
        passage = self._passage(dot)
        if not passage:
            summary = "Its passage has been changed or removed since the sample was drawn."
            return Item(item, dot.place, summary, [], [_UNSURE], None, [here])
        uses, actions = _uses(passage, dot), [CONFIRM, _WRONG, _UNSURE]
        if not uses:
            actions[1] = replace(_WRONG, label="Wrong")
            shown = self._rulings.show(Use(passage, (0, 0)), "This dot cannot be corrected here.", dot.spans)
            return Item(item, dot.place, summary, [shown], actions, None, [here])
        # Neither the geoparser's reason nor its score is shown, since they would sway the verdict.
        candidates, _ = self._finder.for_words(
            passage, uses[0].span, [use.mention for use in uses[:1] if use.mention]
        )
        shown = self._rulings.show(uses[0], "", [use.span for use in uses])
        passages = [shown]
        if before := passage.item.post.parent and self._read_passage(passage.item.post.parent):
            passages.append(self._rulings.show(Use(before, (0, 0)), "The passage before it, for context"))
        return Item(item, candidates[0].name, summary, passages, actions, "mention", candidates)

    def decide(self, request: DecideRequest) -> SavedDecision:
        dot = self._dots[request.item]
        passage, earlier = self._passage(dot), dot.verdict
        verdict = _verdict(request, dot)
        if not passage and verdict != "unsure":
            raise StaleRequest
        uses = _uses(passage, dot) if passage and verdict != "unsure" else []
        saved = self._rulings.add(key_of(uses[0].words), uses, request) if uses else None

        def undo() -> None:
            if saved and saved.undo:
                saved.undo()
            self._record(dot, earlier)

        try:
            self._record(dot, verdict)
        except OSError:
            dot.verdict = earlier
            if saved and saved.undo:
                saved.undo()
            raise
        return SavedDecision(f"{dot.place}: {_OUTCOMES[verdict]}", undo, saved and saved.first_bot)

    def _record(self, dot: SampledDot, verdict: Verdict | None) -> None:
        dot.verdict = verdict
        if self._sample:
            save_versioned(self._path, self._sample)

    def _passage(self, dot: SampledDot) -> ScannedPassage | None:
        passage = self._read_passage(dot.post)
        return passage if passage and digest(passage.item.pulse.text) == dot.text_digest else None

    def _use(self, sample: Sample | None) -> None:
        self._sample = sample
        self._dots = {f"{sample.seed}-{n}": dot for n, dot in enumerate(sample.dots, 1)} if sample else {}

    def _load(self) -> Sample | None:
        """Unlike a bot's state, a damaged sample is not started again: it holds a person's work."""
        try:
            sample = msgspec.json.decode(self._path.read_bytes(), type=Sample)
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise SetupError(f"cannot read {self._path} ({error}). Restore it, or move it away.") from None
        if sample.version > FORMAT_VERSION:
            raise SetupError(f"{self._path} was written by a newer pulsemap. Upgrade pulsemap.")
        return sample


def _verdict(request: DecideRequest, dot: SampledDot) -> Verdict:
    if request.action == "unsure":
        return "unsure"
    is_same = request.action == "place" and request.place and _is_at(dot, request.place)
    return "right" if request.action == "confirm" or is_same else "wrong"


def _uses(passage: ScannedPassage, dot: SampledDot) -> list[Use]:
    """A reply from an older pulsemap does not say which words gave the dot, so they are found again."""
    if not passage.is_followed:
        return []
    found = [
        Mention(
            *span, passage.text[slice(*span)], dot.place, dot.lon, dot.lat, "point", 1, dot.gazetteer_id or ""
        )
        for span in dot.spans
    ] or [each for each in passage.mentions if each.end > each.start and _is_at(dot, each)]
    return [Use(passage, (each.start, each.end), each) for each in found]


def _is_at(dot: SampledDot, place: Candidate | Mention) -> bool:
    return kilometres(Point(dot.lon, dot.lat), Point(place.lon, place.lat)) < _SAME_SPOT_KM
