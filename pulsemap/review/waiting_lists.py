"""The page's lists of members' corrections, of posts that wait for approval, and of events."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from pulsemap.maintenance.approve import HeldPost
from pulsemap.review.decisions import Decisions
from pulsemap.review.view import (
    Action,
    Candidate,
    DecideRequest,
    Item,
    Row,
    SavedDecision,
    ShownPassage,
    StaleRequest,
)
from pulsemap.review.waiting import MappedEvent, MemberCorrection, Waiting
from pulsemap.shared.runtime.errors import PulsemapError

_Entry = TypeVar("_Entry")
_APPROVE, _REFUSE = Action("y", "Approve", "confirm"), Action("n", "Refuse", "reject")
_TITLE_LENGTH = 70


class WaitingList(ABC, Generic[_Entry]):
    title: str
    when_empty = "Nothing waits here."

    def __init__(self, waiting: Waiting) -> None:
        self._waiting = waiting
        self._entries: dict[str, _Entry] = {}
        self._outcomes: dict[str, str] = {}

    @abstractmethod
    def _fetch(self) -> Iterable[tuple[str, _Entry]]: ...

    @abstractmethod
    def item(self, item: str) -> Item: ...

    @abstractmethod
    def _save(self, entry: _Entry, request: DecideRequest) -> SavedDecision:
        """Save the decision. The step's description is just the outcome."""

    def load(self) -> None:
        self._entries |= dict(self._fetch())

    def ids(self) -> list[str]:
        return list(self._entries)

    def is_waiting(self, item: str) -> bool:
        return not self._outcomes.get(item)

    def row(self, item: str) -> Row:
        shown = self.item(item)
        return Row(item, shown.title, shown.summary, self._outcomes.get(item, ""))

    def decide(self, request: DecideRequest) -> SavedDecision:
        item, earlier = self.item(request.item), self._outcomes.get(request.item, "")
        if request.action not in [each.action for each in item.actions] + ["correct"] * bool(item.facts):
            raise StaleRequest
        outcome, undo_saved, first_bot = self._save(self._entries[item.id], request)
        self._outcomes[item.id] = outcome

        def undo() -> None:
            if undo_saved:
                undo_saved()
            self._outcomes[item.id] = earlier

        return SavedDecision(f"{item.title}: {outcome}", undo_saved and undo, first_bot)


class MemberCorrections(WaitingList[MemberCorrection]):
    title = "Members' corrections"

    def __init__(self, waiting: Waiting, wait_for_bots: Callable[[], None]) -> None:
        super().__init__(waiting)
        self._wait_for_bots = wait_for_bots

    def _fetch(self) -> Iterable[tuple[str, MemberCorrection]]:
        return ((each.id, each) for each in self._waiting.corrections())

    def item(self, item: str) -> Item:
        entry = self._entries[item]
        wrong, right = entry.wrong, entry.right
        places = [
            Candidate(
                wrong.name, wrong.lon, wrong.lat, detail=f"the dot now, at {wrong.lon}, {wrong.lat}", dots=1
            )
        ]
        if right:
            places.append(
                Candidate(
                    right.name, right.lon, right.lat, detail=f"where it would go, at {right.lon}, {right.lat}"
                )
            )
        wish = "move the dot to place 2" if right else "take the dot off the map"
        summary = f"@{entry.member} would {wish}. The member is told what you decide, so there is no undo."
        passages = [
            ShownPassage(entry.passage, marks=list(wrong.mentions)),
            ShownPassage(entry.objection, citation=f"@{entry.member}", link=entry.url),
        ]
        actions = [_APPROVE, _REFUSE] if self.is_waiting(item) else []
        return Item(item, wrong.name, summary, passages, actions, candidates=places)

    def _save(self, entry: MemberCorrection, request: DecideRequest) -> SavedDecision:
        self._wait_for_bots()
        self._waiting.settle_correction(entry.id, is_approved=request.action == "confirm")
        return SavedDecision(_outcome(request), None)


class HeldPosts(WaitingList[HeldPost]):
    title = "Posts to approve"

    def _fetch(self) -> Iterable[tuple[str, HeldPost]]:
        return ((each.id, each) for each in self._waiting.posts()[0])

    def item(self, item: str) -> Item:
        entry = self._entries[item]
        summary = f"If you approve it, @{entry.account} posts it in its next round."
        passage = ShownPassage(entry.text, note=entry.warning and f"Behind the warning “{entry.warning}”")
        actions = [_APPROVE, _REFUSE] if self.is_waiting(item) else []
        return Item(item, _opening(entry.text), summary, [passage], actions)

    def _save(self, entry: HeldPost, request: DecideRequest) -> SavedDecision:
        self._waiting.settle_post(entry.id, is_approved=request.action == "confirm")
        self.load()  # only the first few that wait are given at a time
        return SavedDecision(
            _outcome(request), lambda: self._waiting.settle_post(entry.id, is_approved=None), None
        )


class Events(WaitingList[MappedEvent]):
    title = "Events"

    def __init__(self, waiting: Waiting, decisions: Decisions) -> None:
        super().__init__(waiting)
        self._decisions = decisions

    def _fetch(self) -> Iterable[tuple[str, MappedEvent]]:
        """The deadliest come first, since a wrong toll does the most harm."""
        events = sorted(self._waiting.events(), key=lambda each: -float(each.facts["killed"] or 0))
        return ((str(number), each) for number, each in enumerate(events))

    def item(self, item: str) -> Item:
        entry = self._entries[item]
        found, event = entry.properties, entry.properties.event
        passages = [ShownPassage(entry.text, lang=found.lang, citation=found.citation, link=found.source)]
        for fact in entry.facts:
            if quoted := getattr(event and event.evidence, fact, None):
                note = f"The evidence for “{fact}”"
                passages.append(
                    ShownPassage(quoted.text, citation=quoted.publisher, link=quoted.source, note=note)
                )
        facts = _facts(entry)
        summary = ", ".join(filter(None, (facts["kind"], facts["place"], facts["date"])))
        title = _opening((event and event.headline) or entry.text)
        return Item(item, title, summary, passages, [Action("n", "No event, hide it", "reject")], facts=facts)

    def _save(self, entry: MappedEvent, request: DecideRequest) -> SavedDecision:
        if request.action == "reject":
            self._decisions.hide_event(entry)
            return SavedDecision("hidden", self._decisions.undo, "ingest")
        changed = {
            name: request.facts[name].strip() or "unknown"
            for name, value in _facts(entry).items()
            if request.facts.get(name, value).strip() != value
        }
        if not changed:
            raise PulsemapError("You changed no fact. If all are right, skip the event.")
        self._decisions.correct_event(entry, changed)
        return SavedDecision(
            ", ".join(f"{name} {value}" for name, value in changed.items()), self._decisions.undo, "ingest"
        )


def _facts(event: MappedEvent) -> dict[str, str]:
    return {name: "" if value is None else str(value) for name, value in event.facts.items()}


def _outcome(request: DecideRequest) -> str:
    return "approved" if request.action == "confirm" else "refused"


def _opening(text: str) -> str:
    line = text.partition("\n")[0]
    return line[:_TITLE_LENGTH] + "…" * (len(line) > _TITLE_LENGTH)
