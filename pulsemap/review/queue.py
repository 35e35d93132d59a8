"""The list of names to review. Those whose decision would probably mend the most come first.

An item is a spelling with all its uses, with a dot or without, because a decision for everywhere changes them all.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nsmallest
from math import exp

from pulsemap.review.candidates import CandidateFinder
from pulsemap.review.concordance import Concordance
from pulsemap.review.rulings import Rulings, Use
from pulsemap.review.scan import ScannedPassage
from pulsemap.review.view import Action, DecideRequest, Item, Row, SavedDecision, StaleRequest, counted
from pulsemap.shared.geoparser import Mention
from pulsemap.shared.geoparser.diagnostics.missing import MissingName
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.geoparser.overrides.decision import Scope
from pulsemap.shared.runtime.errors import PulsemapError

KEYED_ROWS = 15  # after the open one. Each has a key on the page, so they keep their order while more is read
_SHOWN_PASSAGES = 30
_LEAST_CHANCE = 0.25  # that a name which occurs only once is a place
_EXCERPT_BEFORE, _EXCERPT_AFTER = 18, 60  # characters
NO_DOT = "No dot"
CONFIRM, REJECT = Action("y", "Right", "confirm"), Action("n", "Not a place", "reject")


class Names:
    title = "Names"
    when_empty = "No name waits."

    def __init__(self, rulings: Rulings, finder: CandidateFinder) -> None:
        self._rulings, self._finder = rulings, finder
        self._concordance = Concordance()
        self._found: dict[str, list[Use]] = defaultdict(list)  # the doubtful dots and the likely misses
        self._dot_counts: Counter[str] = Counter()  # with the checked ones
        self._place_ids: dict[str, set[str]] = defaultdict(set)
        self._expected_wrong: dict[str, float] = defaultdict(float)
        self._missing: dict[str, MissingName] = {}
        self._selected: Use | None = None
        self._order: list[str] = []
        self._fixed = 0
        self.is_complete = False  # until every passage has been added

    def add(self, passage: ScannedPassage) -> None:
        scores: dict[tuple[str, str], float] = {}  # a place named twice in a passage is one dot
        for mention in passage.mentions:
            name, is_doubtful = key_of(mention.text), mention.score < 1 and not mention.is_checked
            dot = name, mention.gazetteer_id
            scores[dot] = max(scores.get(dot, 0), mention.score if is_doubtful else 1)
            self._finder.note(name, mention)
            if is_doubtful:
                self._found[name].append(Use(passage, (mention.start, mention.end), mention))
        for (name, place_id), score in scores.items():
            self._place_ids[name].add(place_id)
            self._dot_counts[name] += 1
            self._expected_wrong[name] += 1 - score
        if passage.item.pulse.event:  # its dateline's region and country are left out on purpose
            return
        self._concordance.add(passage)
        for missed in passage.reader.misses(passage.item, passage.mentions).uses:
            name = key_of(missed.name.spelling)
            self._missing.setdefault(name, MissingName(missed)).add(missed)
            self._found[name].append(Use(passage, (missed.name.start, missed.name.end)))

    def rank(self) -> None:
        ranked = sorted((-gain, name) for name in self._found if (gain := self._expected_gain(name)))
        self._order = list(dict.fromkeys([*self._order[: self._fixed], *(name for _, name in ranked)]))

    def select(self, use: Use, before: str | None) -> str:
        """List some words that the operator has selected, ahead of the item `before`, and return their item."""
        name, self._selected = key_of(use.words), use
        if all(each.id != use.id for each in self._found[name]):
            self._found[name].append(use)
        if name != before:
            order = [each for each in self._order if each != name]
            order.insert(order.index(before) if before in order else 0, name)
            self._order, self._fixed = order, self._fixed + 1
        return name

    def ids(self) -> list[str]:
        return self._order

    def is_waiting(self, item: str) -> bool:
        return not self._rulings.is_touched(item) or bool(self._undecided(item, self._found[item]))

    def row(self, item: str) -> Row:
        uses, dots = self._found[item], self._dot_counts[item]
        outcomes = set() if self.is_waiting(item) else {self._rulings.outcome(item, use) for use in uses}
        missed = self._missing[item].count if item in self._missing else 0
        counts = [counted(dots, "dot")] * bool(dots) + [f"{missed:,} not placed"] * bool(missed)
        example = next((use for use in uses if use.mention), uses[0])
        text, (start, end) = example.passage.text, example.span
        excerpt = text[max(0, start - _EXCERPT_BEFORE) : end + _EXCERPT_AFTER]
        return Row(item, _spelling(uses), ", ".join(counts), "; ".join(sorted(outcomes)), f"…{excerpt}")

    def item(self, item: str) -> Item:
        self._fixed = max(self._fixed, self._order.index(item) + 1 + KEYED_ROWS)
        every = self._uses(item)
        uses = self._undecided(item, every) or every
        selected = [use for use in uses if self._selected and use.id == self._selected.id]
        shown = list({use.id: use for use in (*selected, *_fair_choice(uses))}.values())
        candidates, reason = self._finder.for_words(shown[0].passage, shown[0].span, _dots(every))
        summary = "You selected these words. " * bool(selected) + " ".join(self._summary(item, every))
        if decided := len(every) - len(uses):
            summary += f" You have decided {counted(decided, 'mention')}."
        if len(shown) < len(uses):
            summary += (
                f" A decision for everywhere also holds for {len(uses) - len(shown):,} that are not shown."
            )
        passages = [
            self._rulings.show(use, self._rulings.outcome(item, use) or _placing(use)) for use in shown
        ]
        actions = [CONFIRM, REJECT] if any(use.mention for use in uses) else [REJECT]
        scope: Scope = "mention" if selected else "everywhere"
        return Item(item, _spelling(self._found[item]), summary, passages, actions, scope, candidates, reason)

    def decide(self, request: DecideRequest) -> SavedDecision:
        name, every = request.item, self._uses(request.item)
        uses = [use for use in every if use.id == request.passage][:1]
        if not uses or not request.scope:
            raise StaleRequest
        if request.action == "confirm":  # each of the places that the name has within the scope
            within = [use for use in self._undecided(name, every) if use.lies_within(request.scope, uses[0])]
            uses = list({use.mention.gazetteer_id: use for use in (*within, *uses) if use.mention}.values())
            if not uses:
                raise PulsemapError("There is no dot to confirm here. Pick a place, or press N.")
        is_only_place = self.is_complete and len(self._place_ids[name]) == 1
        step = self._rulings.add(name, uses, request, is_only_place=is_only_place)
        self._selected = None
        return step

    def _expected_gain(self, name: str) -> float:
        """Likely errors count for less the smaller their share of the name's uses, as one key then mends fewer.

        Otherwise Paris would lead by its few stray dots among hundreds, and so would the heroine of a novel.
        """
        gain = self._expected_wrong[name] ** 2 / self._dot_counts[name] if name in self._dot_counts else 0
        if missing := self._missing.get(name):
            chance = 1 / (1 + exp(-missing.log_odds))
            if missing.count > 1 or chance >= _LEAST_CHANCE:
                gain += missing.count * chance**2
        return gain

    def _uses(self, name: str) -> list[Use]:
        found = self._found[name]
        known = {(use.passage.item.post.id, use.span[0]) for use in found}
        others = self._concordance.unplaced_uses(_spelling(found))
        return [*found, *(use for use in others if (use.passage.item.post.id, use.span[0]) not in known)]

    def _undecided(self, name: str, uses: list[Use]) -> list[Use]:
        return [use for use in uses if not self._rulings.outcome(name, use)]

    def _summary(self, name: str, uses: list[Use]) -> Iterator[str]:
        unplaced = sum(not use.mention for use in uses)
        if dots := self._dot_counts[name]:
            wrong = self._expected_wrong[name]
            yield counted(dots, "dot") + (
                f", of which about {wrong:,.0f} may be wrong." if wrong >= 1 else "."
            )
        if unplaced:
            yield f"{counted(unplaced, 'mention')} without a dot."
        if dots and unplaced:
            yield "Picking a place puts them all there, and confirming adds no dot."


def _fair_choice(uses: list[Use]) -> list[Use]:
    """Mix the least sure dots with the uses that have none, in the proportion of the whole."""
    placed = sorted(
        (use for use in uses if use.mention), key=lambda use: use.mention.score if use.mention else 0
    )
    groups = placed, [use for use in uses if not use.mention]
    mixed = ((number / len(group), use) for group in groups for number, use in enumerate(group))
    return [use for _, use in nsmallest(_SHOWN_PASSAGES, mixed, key=lambda pair: pair[0])]


def _spelling(uses: list[Use]) -> str:
    return Counter(" ".join(use.words.split()) for use in uses[:_SHOWN_PASSAGES]).most_common(1)[0][0]


def _dots(uses: list[Use]) -> list[Mention]:
    dots = {(use.passage.item.post.id, use.mention.gazetteer_id): use.mention for use in uses if use.mention}
    return list(dots.values())


def _placing(use: Use) -> str:
    dot = use.mention
    return f"{', '.join(filter(None, (dot.name, dot.country)))} · {dot.score:.0%} sure" if dot else NO_DOT
