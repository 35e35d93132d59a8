"""A file is the truth for its documents: comparing what it holds now with what was posted from it."""

import logging
import pickle
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from pathlib import PurePath
from typing import IO

from bots.ingest.matching import Match, Newcomer, match_alike, match_same
from bots.ingest.posting import Poster
from bots.ingest.register import Known, State, identity_of
from shared.config import Vanished
from shared.documents import Document

Numbered = tuple[int, Document]
ANSWERS = {"keep": State.KEPT, "remove": State.VANISHED}
_RECENTLY_GONE = 100  # files that a new one is compared with, besides those that share its name or a document
_log = logging.getLogger(__name__)


class Spool:
    """Documents that wait on disk until the end of their file is known."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._count = 0

    def add(self, item: Numbered) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def select(self, numbers: Collection[int]) -> Iterator[Numbered]:
        self._file.seek(0)
        items = (pickle.load(self._file) for _ in range(self._count if numbers else 0))
        return (item for item in items if item[0] in numbers)

    def newcomers(self, numbers: Collection[int]) -> Iterator[Newcomer]:
        return (
            Newcomer(number, identity_of(document), document) for number, document in self.select(numbers)
        )


class Comparer:
    def __init__(self, poster: Poster) -> None:
        self._poster = poster
        self._register = poster.register

    def is_needed(self) -> bool:
        """Not if nothing can have left the file that is being read: its documents are then posted as they come."""
        return self._register.holds_any() or bool(self._gone)

    def compare(
        self,
        name: str,
        documents: Iterable[Numbered],
        spool: Spool,
        options: str,
        vanished: Vanished | None,
        is_whole: Callable[[], bool],
    ) -> Iterator[Numbered]:
        """Bring the register into line with the file. Returns what is left to post: edits first, numbered 0."""
        register = self._register
        held, is_new = register.count(register.file), not register.holds_any()
        changed: set[int] = set()
        new: set[int] = set()
        entries: set[int] = set()
        total = 0
        only_grows = True
        for number, document in documents:
            total += 1
            only_grows &= document.is_feed_entry or bool(document.captured)
            if document.is_feed_entry:
                entries.add(number)
            elif due := self._poster.due(document, options):
                (changed if due.key else new).add(number)
            else:
                continue
            spool.add((number, document))
        if total and only_grows:
            vanished = "keep"

        self._poster.hand_over(register.file)
        olds = register.unseen(register.file)
        if former := self._former_file(name, spool, new, is_new=is_new):
            held += register.taken_from[former] + register.count(former)
            olds += register.unseen(former)
        matches = self._match(olds, spool, new)
        is_most = 2 * _count_vanished(olds, matches) > held
        if vanished == "keep" or (is_most and not vanished):
            matches = {key: m for key, m in matches.items() if m.is_sure or (m.has_same_id and not is_most)}
        for key, match in matches.items():
            register.take(key, match.identity)
        left = [old for old in olds if old.key not in matches and old.state == State.PRESENT]
        in_doubt = is_most or not is_whole()
        state = ANSWERS[vanished] if vanished else State.MISSING if in_doubt else State.VANISHED
        register.set_state((old.key for old in left), state)

        edited = {match.number for match in matches.values()}
        new -= edited
        if held and not only_grows and (edited or left or new):
            counts = (
                f"{total - len(edited) - len(new):,} unchanged, {len(edited):,} changed, {len(new):,} new"
            )
            _log.info("%s: %s, %s vanished", name, counts, f"{len(left):,}")
        return _edits_first(spool, changed | edited, new | entries)

    def _match(self, olds: list[Known], spool: Spool, new: set[int]) -> dict[str, Match]:
        if not olds:
            return {}
        matches = match_same(olds, spool.newcomers(new))
        others = new - {match.number for match in matches.values()}
        olds = [old for old in olds if old.key not in matches]
        return matches | match_alike(olds, spool.newcomers(others), len(others), self._poster.posted)

    def _former_file(self, name: str, spool: Spool, new: set[int], *, is_new: bool) -> int | None:
        """The file that is gone, and of whose documents this one has at least half: it has been renamed."""
        register, taken = self._register, self._register.taken_from
        files = [file for file, _ in taken.most_common()]
        if is_new and new:
            files += [*self._gone.get(PurePath(name).name, ()), *self._gone.get("", ())[:_RECENTLY_GONE]]
        # For each, how many more of its documents have to be found here.
        wanted = {file: (left - taken[file]) / 2 for file in files if (left := register.count(file))}
        olds = [old for file in wanted if 0 < wanted[file] <= len(new) for old in register.unseen(file)]
        matches = self._match(olds, spool, new)
        for old in olds:
            wanted[old.file] -= old.key in matches and matches[old.key].is_sure
        return next((file for file in wanted if wanted[file] <= 0), None)

    @cached_property
    def _gone(self) -> dict[str, list[int]]:
        """The files that are gone but have documents, by their last name, and all of them under ""."""
        by_name = defaultdict(list)
        for file, name in self._register.left_behind():
            by_name[PurePath(name).name].append(file)
            by_name[""].append(file)
        return by_name


def _count_vanished(olds: list[Known], matches: dict[str, Match]) -> int:
    """One row may be rewritten under its id and date. If several are, a new export may have used the ids again."""
    present = [old.key for old in olds if old.state == State.PRESENT]
    rewritten = sum(key in matches and not matches[key].is_alike for key in present)
    return sum(key not in matches for key in present) + (rewritten if rewritten > 1 else 0)


def _edits_first(spool: Spool, changed: set[int], new: set[int]) -> Iterator[Numbered]:
    """A correction must not wait behind new documents that a cap holds back."""
    yield from ((0, document) for _, document in spool.select(changed))
    yield from spool.select(new)
