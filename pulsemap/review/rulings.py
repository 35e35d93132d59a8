"""The decisions about places that were made since the review opened, and how the passages look after them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pulsemap.review.decisions import Decisions, Verdict
from pulsemap.review.scan import Scan, ScannedPassage
from pulsemap.review.view import (
    Candidate,
    DecideRequest,
    Neighbour,
    SavedDecision,
    ShownPassage,
    StaleRequest,
    counted,
)
from pulsemap.shared.geo.point import Point
from pulsemap.shared.geoparser import Mention
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.geoparser.overrides.decided_places import DecidedPlaces, SearchedText, is_part_of_a_name
from pulsemap.shared.geoparser.overrides.decision import Decision, Scope
from pulsemap.shared.runtime.errors import PulsemapError
from pulsemap.shared.text.excerpt import Span


class Use(NamedTuple):
    """Some words in a passage."""

    passage: ScannedPassage
    span: Span
    mention: Mention | None = None  # None if they were not placed

    @property
    def id(self) -> str:
        return f"{self.passage.item.post.id}:{self.span[0]}:{self.span[1]}"

    @property
    def words(self) -> str:
        return self.mention.text if self.mention else self.passage.text[slice(*self.span)]

    def lies_within(self, scope: Scope, other: "Use") -> bool:
        """Whether an entry for the same name in `other` reaches this use. A document gets one for each mention."""
        return scope == "everywhere" or self.id == other.id


class _Ruling(NamedTuple):
    use: Use
    verdict: Verdict
    decision: Decision
    place: Mention | None
    outcome: str


class Rulings:
    def __init__(self, decisions: Decisions, scan: Scan) -> None:
        self._decisions, self._scan = decisions, scan
        self._made: list[tuple[str, list[_Ruling]]] = []  # one for each change of the file
        self._by_name: dict[str, list[_Ruling]] = {}
        self._index()

    def add(
        self, name: str, uses: Sequence[Use], request: DecideRequest, *, is_only_place: bool = False
    ) -> SavedDecision:
        """Save one verdict on each of the uses of a name, or on none of them. `name` is a key."""
        verdict, scope = request.action, request.scope
        if verdict not in ("confirm", "reject", "place") or not scope or not uses:
            raise StaleRequest
        before = len(self._made)

        def undo() -> None:
            while len(self._made) > before:
                self._decisions.undo()
                del self._by_name[name][-len(self._made.pop()[1]) :]
            self._index()

        if scope == "document":
            uses = self._in_document(name, uses[0], has_dot=verdict == "confirm")
        try:
            for some in [[use] for use in uses] if scope == "everywhere" else [uses]:
                rulings = self._save(some, verdict, scope, request.place, is_only_place)
                self._made.append((name, rulings))
                self._by_name.setdefault(name, []).extend(rulings)
        except PulsemapError:
            undo()
            raise
        self._index()
        in_document = f"for {counted(len(rulings), 'mention')} in this document"
        where = {"mention": "in one passage", "document": in_document}.get(scope, scope)
        return SavedDecision(f"{rulings[0].decision.words}: {rulings[0].outcome}, {where}", undo)

    def is_touched(self, name: str) -> bool:
        return bool(self._by_name.get(name))

    def outcome(self, name: str, use: Use) -> str:
        """Return what was last decided about a use, or "" if nothing was."""
        for ruling in reversed(self._by_name.get(name, ())):
            if not use.lies_within(ruling.decision.scope, ruling.use):
                continue
            if ruling.verdict != "confirm" or _place_id(use) == _place_id(ruling.use):
                return ruling.outcome
            if not use.mention:
                return "left without a dot"
        return ""

    def show(self, use: Use, note: str, marks: Sequence[Span] = ()) -> ShownPassage:
        post, pulse = use.passage.item
        mentions = self._decided.apply(use.passage.text, use.passage.item.key, use.passage.mentions)
        marks = [(start, end) for start, end in marks or [use.span] if start < end]
        neighbours = [
            Neighbour(each.start, each.end, each.name, each.lon, each.lat)
            for each in mentions
            if not any(start < each.end and each.start < end for start, end in marks)
        ]
        citation = pulse.citation or f"@{post.author}"
        return ShownPassage(
            use.passage.text, use.id, post.id, post.lang, citation, pulse.link, note, marks, neighbours
        )

    def _index(self) -> None:
        latest = {each.decision.subject: each for _, rulings in self._made for each in rulings}.values()
        changes = [(replace(each.decision, is_spelling=False), each.place) for each in latest]
        self._decided = DecidedPlaces(changes, {}, None)

    def _in_document(self, name: str, chosen: Use, *, has_dot: bool) -> list[Use]:
        """The chosen use, and the others of its name in its document, or only those with a dot."""
        uses = {chosen.id: chosen}
        for passage in self._scan.document(chosen.passage.item.post.id):
            dots = {(each.start, each.end): each for each in passage.mentions if key_of(each.text) == name}
            spans = () if has_dot else SearchedText(passage.text).find(Decision(chosen.words, None))
            for span in (*dots, *(each for each in spans if not is_part_of_a_name(each, passage.mentions))):
                use = Use(passage, span, dots.get(span))
                uses.setdefault(use.id, use)
        return list(uses.values())

    def _save(
        self,
        uses: Sequence[Use],
        verdict: Verdict,
        scope: Scope,
        picked: Candidate | None,
        is_only_place: bool,
    ) -> list[_Ruling]:
        outcomes = [_outcome(use, verdict, picked) for use in uses]
        mentions = [
            (
                use.passage.item,
                use.span,
                Point(place.lon, place.lat) if place and not place.gazetteer_id else place,
            )
            for use, (place, _) in zip(uses, outcomes, strict=True)
        ]
        made: Sequence[Decision | None]
        if scope == "everywhere":
            [(item, span, meant)] = mentions
            made = [
                self._decisions.add_for_everywhere(item, span, verdict, meant, is_only_place=is_only_place)
            ]
        else:
            made = self._decisions.add_for_mentions(mentions, self._scan.all_pulses())
        return [
            _Ruling(use, verdict, decision, *outcome)
            for use, decision, outcome in zip(uses, made, outcomes, strict=True)
            if decision
        ]


def _outcome(use: Use, verdict: Verdict, picked: Candidate | None) -> tuple[Mention | None, str]:
    """The place that a verdict gives a use, and the words for it."""
    if verdict == "confirm" and use.mention:
        return use.mention, "confirmed"
    if verdict == "place" and picked:
        name = picked.name.partition(",")[0] if picked.gazetteer_id else use.words
        place = Mention(0, 0, "", name, picked.lon, picked.lat, "point", 1, picked.gazetteer_id or "")
        return place, f"placed at {picked.name if picked.gazetteer_id else f'{picked.lon}, {picked.lat}'}"
    if verdict != "reject":
        raise StaleRequest
    return None, "no place"


def _place_id(use: Use) -> str | None:
    return use.mention.gazetteer_id if use.mention else None
