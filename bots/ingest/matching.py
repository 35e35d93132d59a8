"""Which of a file's new documents are changed forms of those that have left it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from bots.ingest.likeness import ALIKE, VERY_ALIKE, Phrases, overlap, phrases_of
from bots.ingest.register import Identity, Known
from shared.batches import batches
from shared.documents import Document
from shared.pulse import Pulse

_WINDOW = (
    200  # a new document is compared with this many old ones, or twice as many, so that time stays linear
)


class Newcomer(NamedTuple):
    number: int  # its position in the file
    identity: Identity
    document: Document


class Match(NamedTuple):
    number: int
    identity: Identity
    likeness: float
    has_same_date: bool
    has_same_id: bool  # and the same date

    @property
    def is_alike(self) -> bool:
        return self.likeness >= ALIKE

    @property
    def is_sure(self) -> bool:
        return self.has_same_date and self.likeness >= VERY_ALIKE


def match_same(olds: Sequence[Known], newcomers: Iterable[Newcomer]) -> dict[str, Match]:
    """By the old document's key, those with its text and date."""
    keys: dict[int | None, deque[str]] = defaultdict(deque)
    for old in olds:
        keys[old.dated_text].append(old.key)
    return {
        same.popleft(): Match(number, identity, 1, has_same_date=True, has_same_id=False)
        for number, identity, _ in newcomers
        if (same := keys.get(identity.dated_text))
    }


def match_alike(
    olds: Sequence[Known],
    newcomers: Iterable[Newcomer],
    count: int,
    posted: Callable[[list[str]], Mapping[str, Pulse]],
) -> dict[str, Match]:
    """By the old document's key, those with its id and date, or with most of the words that were `posted` of it."""
    by_slot = {old.slot: old for old in olds}
    matches: dict[str, Match] = {}
    told: dict[str, tuple[Phrases, str | None]] = {}
    for index, batch in enumerate(batches(newcomers, _WINDOW) if olds else ()):
        start = max(0, min(len(olds) * index * _WINDOW // count - _WINDOW // 2, len(olds) - 2 * _WINDOW))
        near = [
            *olds[start : start + 2 * _WINDOW],
            *filter(None, (by_slot.get(new.identity.slot) for new in batch)),
        ]
        fetched = posted([old.key for old in near if old.key not in told])
        told |= {key: (phrases_of(pulse.text), pulse.date) for key, pulse in fetched.items()}
        told = {old.key: told.get(old.key, (Phrases(), None)) for old in near}
        for newcomer in batch:
            key, match = _best_match(newcomer, by_slot.get(newcomer.identity.slot), told)
            if match and (key not in matches or match.likeness > matches[key].likeness):
                matches[key] = match
    return matches


def _best_match(
    newcomer: Newcomer, in_slot: Known | None, told: Mapping[str, tuple[Phrases, str | None]]
) -> tuple[str, Match | None]:
    number, identity, document = newcomer
    phrases = phrases_of(f"{document.title or ''}\n{document.text}")
    is_named = document.has_own_id or document.permanent_id or document.url
    if in_slot and is_named and document.date and told[in_slot.key][1] == document.date:
        return in_slot.key, Match(number, identity, overlap(told[in_slot.key][0], phrases), True, True)
    scores = ((key, overlap(old, phrases)) for key, (old, _) in told.items())
    (key, best), (_, second), *_ = *nlargest(2, scores, itemgetter(1)), ("", 0.0)
    # A formulaic record is about as near to many as to one, and then it is none of them.
    if best >= ALIKE and 2 * (1 - best) <= 1 - second:
        return key, Match(number, identity, best, told[key][1] == document.date, has_same_id=False)
    return key, None
