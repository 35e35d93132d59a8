"""Reading one input of one source, from where the last round stopped."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from time import monotonic

from bots.ingest.composing import Composer
from bots.ingest.feeds import FeedQueue
from bots.ingest.posting import Poster
from bots.ingest.selecting import Selector
from db.place_finder import PlaceFinder
from shared.batches import batches
from shared.config import Source
from shared.documents import Document, Input, Outcome, documents_among, find_inputs, read_inputs
from shared.documents.remote import is_remote, remote_stamp
from shared.errors import Failure
from shared.platform import Postponed
from shared.progress import progress
from shared.rounds import Round
from shared.state import Memory

_SAVE_SECONDS = 5
# A cursor has each finished file's stamp, perhaps with a remark after this mark.
_REMARK = " ! "
_HELD_BACK = re.compile(r"held back after document (\d+)")
_FIRST_ENTRIES = 5  # on a server


class SourceReader:
    def __init__(
        self, source: Source, argument: str, memory: Memory, poster: Poster, this_round: Round
    ) -> None:
        is_local = this_round.config.is_local
        places = PlaceFinder(this_round.config.gazetteer, source.focus)
        self._source = source
        self._options = source.reading_options(source.lang)
        self._argument = argument
        self._memory = memory
        self._poster = poster
        self._round = this_round
        self._selector = Selector(source, places)
        self._composer = Composer(source, places, memory.platform.limit, is_local=is_local)
        # Reports are only filed here. Their events meet the cap when all sources have been read.
        self._per_hour = None if source.form == "events" else source.hourly_cap(is_local=is_local)
        self._first = _FIRST_ENTRIES if source.first is None and not is_local else source.first
        self._longest_wait = source.longest_wait(is_local=is_local)
        self._sorted_out = 0  # how many documents of the present file are posted or skipped

    def __str__(self) -> str:
        return f"@{self._source.account} {self._argument}"

    def run(self) -> None:
        if self._round.config.awaits_crawl(self._argument):
            return
        basis = (self._composer.options, self._selector.options, self._source.lang, self._poster.restorations)
        cursor = self._memory.cursor(self, *basis, self._source.reading_basis)
        stamps = cursor.stamps
        saved_at = monotonic()
        try:
            with progress(f"Posting as @{self._source.account}", "documents") as self._bar:
                inputs = find_inputs([self._argument], self._round.report, skip=self._round.config.own_files)
                due = (found for found in inputs if self._is_due(found, stamps))
                for found, outcomes in read_inputs(due, self._options):
                    self._visit(found, outcomes, stamps)
                    if monotonic() - saved_at > _SAVE_SECONDS:
                        cursor.save(stamps)
                        saved_at = monotonic()
        finally:
            self._composer.close()
            if stamps:
                cursor.save(stamps)

    def _stamp_of(self, found: Input, *, ask: bool = False) -> str | None:
        if found.stamp or found.name == "-":
            return found.stamp
        if self._source.on_this_day:  # one reading a day is enough
            return "today"
        return remote_stamp(found.name, self._options, ask=ask) if is_remote(found.name) else None

    def _stamp_to_keep(self, found: Input) -> str | None:
        """A feed on the web gets none: it is read in every round, since it does not keep its entries."""
        return self._stamp_of(found) if found.stamp or self._sorted_out or self._source.on_this_day else None

    def _is_due(self, found: Input, stamps: dict[str, str]) -> bool:
        stamp, _, remark = stamps.get(found.name, "").partition(_REMARK)
        if not stamp or stamp != self._stamp_of(found, ask=True) or _HELD_BACK.fullmatch(remark):
            return True
        if remark:
            self._round.report(Failure(found.name, remark))
        return False

    def _visit(self, found: Input, outcomes: Iterable[Outcome], stamps: dict[str, str]) -> None:
        stamp, _, remark = stamps.get(found.name, "").partition(_REMARK)
        held_back = _HELD_BACK.fullmatch(remark) if stamp and stamp == self._stamp_of(found) else None
        self._sorted_out = int(held_back[1]) if held_back else 0
        backlog = len(self._round.backlog)
        try:
            if held_back:  # reading a large archive again is wasted while nothing can be posted
                self._poster.require_room(self._per_hour)
            failures = self._read_file(found, outcomes)
        except Postponed:
            if current := self._stamp_to_keep(found):
                stamps[found.name] = f"{current}{_REMARK}held back after document {self._sorted_out}"
            if len(self._round.backlog) == backlog:
                self._round.backlog.append(f"the rest of {found.name}")
            raise
        # A bad record stays bad until the file changes. A fault of the whole file may pass.
        current = self._stamp_to_keep(found)
        if current and not any(failure.where == found.name for failure in failures):
            unread = (
                failures and f"{_REMARK}unchanged, with {len(failures)} unread, the first at {failures[0]}"
            )
            stamps[found.name] = current + (unread or "")

    def _read_file(self, found: Input, outcomes: Iterable[Outcome]) -> list[Failure]:
        failures: list[Failure] = []

        def report(failure: Failure) -> None:
            failures.append(failure)
            self._round.report(failure)

        is_empty = True
        numbered = enumerate(documents_among(outcomes, report), 1)
        for feed, documents in groupby(numbered, lambda item: item[1].is_feed_entry and item[1].file):
            is_empty = False
            if feed:
                self._post_feed([document for _, document in documents], feed, found.name)
            else:
                self._post_archive(documents, found.name)
        if is_empty:  # a feed that is down or has run dry may still have entries waiting
            queue = self._open_queue(found.name)
            if failures:
                self._round.unreachable.append(found.name)
            else:
                queue.note_begun()
            self._post_waiting(queue, found.name, found.name)
        return failures

    def _post_archive(self, numbered: Iterable[tuple[int, Document]], file: str) -> None:
        for batch in batches(numbered, self._memory.platform.batch_size, lambda item: _weight(item[1])):
            self._round.check_stop()
            skipped: Counter[str] = Counter()
            wanted = []
            for number, document in batch:
                if number <= self._sorted_out:  # in an earlier round, which may have geoparsed and counted it
                    wanted += [document] if self._poster.knows(document) else []
                elif reason := self._selector.reason_to_skip(document):
                    skipped[f"skipped ({reason})"] += 1
                else:
                    wanted.append(document)
            if wanted:
                self._post(wanted, file)
            self._round.tally.update(skipped)
            self._sorted_out = max(self._sorted_out, batch[-1][0])

    def _open_queue(self, feed: str) -> FeedQueue:
        queue = FeedQueue(self._memory.database, feed, self._round.tally)
        if self._longest_wait:
            queue.expire(self._longest_wait)
        return queue

    def _post_feed(self, entries: list[Document], feed: str, file: str) -> None:
        queue = self._open_queue(feed)
        posted = queue.take_in(entries, self._selector.reason_to_skip, self._poster.has_posted, self._first)
        for batch in batches(posted, self._memory.platform.batch_size, _weight):
            self._post(batch, file)
        self._post_waiting(queue, feed, file)

    def _post_waiting(self, queue: FeedQueue, feed: str, file: str) -> None:
        waiting = queue.waiting()
        if self._per_hour:
            # The last hour's worth goes first, or a feed that outruns the cap would post only stale news.
            waiting = waiting[-self._per_hour :] + waiting[: -self._per_hour][::-1]
        left = len(waiting)
        # Under a cap one by one, so that the queue knows exactly which are out.
        for batch in batches(waiting, 1 if self._per_hour else self._memory.platform.batch_size, _weight):
            try:
                self._post(batch, file)
            except Postponed:
                self._round.backlog.append(f"{left} entries of {feed}")
                raise
            queue.note_posted(batch)
            left -= len(batch)

    def _post(self, batch: list[Document], file: str) -> None:
        before = self._round.tally["posted"]
        try:
            self._poster.post(batch, file, self._composer, self._per_hour)
        finally:
            if self._round.tally["posted"] > before:
                self._memory.note_served(self)
        self._bar.update(len(batch))


def _weight(document: Document) -> int:
    return 1 + len(document.text) // 1000
