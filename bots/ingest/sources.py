"""Reading one input of one source, from where the last round stopped."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import groupby
from time import monotonic

from bots.ingest.composing import Composer
from bots.ingest.feeds import FeedQueue
from bots.ingest.places import PlaceFinder
from bots.ingest.posting import Poster
from bots.ingest.selecting import Selector
from shared.batches import batches
from shared.config import Source
from shared.documents import Document, Input, find_inputs
from shared.errors import Failure
from shared.platform import Postponed
from shared.progress import progress
from shared.rounds import Round
from shared.state import Memory

_SAVE_SECONDS = 5
# A cursor has each finished file's stamp, perhaps with a remark after this mark.
_REMARK = " ! "
_HELD_BACK = "held back by the cap"
# On a server:
_FIRST_ENTRIES = 5
_LONGEST_WAIT = timedelta(days=2)


class SourceReader:
    def __init__(
        self, source: Source, argument: str, memory: Memory, poster: Poster, this_round: Round
    ) -> None:
        is_local = this_round.config.is_local
        places = PlaceFinder(source, this_round.config.gazetteer)
        self._source = source
        self._argument = argument
        self._memory = memory
        self._poster = poster
        self._round = this_round
        self._selector = Selector(source, places)
        self._composer = Composer(source, places, memory.platform.limit, is_local=is_local)
        self._per_hour = source.hourly_cap(is_local=is_local)
        self._first = _FIRST_ENTRIES if source.first is None and not is_local else source.first
        self._longest_wait = source.max_age or (None if is_local else _LONGEST_WAIT)

    def __str__(self) -> str:
        return f"@{self._source.account} {self._argument}"

    def run(self) -> None:
        basis = (self._composer.options, self._selector.options, self._source.lang, self._poster.restorations)
        cursor = self._memory.cursor(self, *basis)
        stamps = cursor.stamps
        saved_at = monotonic()
        try:
            with progress(f"Posting as @{self._source.account}", "documents") as self._bar:
                for found in find_inputs(
                    [self._argument], self._round.report, skip=self._round.config.own_files
                ):
                    self._visit(found, stamps)
                    if monotonic() - saved_at > _SAVE_SECONDS:
                        cursor.save(stamps)
                        saved_at = monotonic()
        finally:
            if stamps:
                cursor.save(stamps)

    def _visit(self, found: Input, stamps: dict[str, str]) -> None:
        stamp, _, remark = stamps.get(found.name, "").partition(_REMARK)
        is_unchanged = stamp == found.stamp
        if is_unchanged and remark != _HELD_BACK:
            if remark:
                self._round.report(Failure(found.name, remark))
            return
        backlog = len(self._round.backlog)
        try:
            if is_unchanged:  # reading a large archive again is wasted while nothing can be posted
                self._poster.require_room(self._per_hour)
            if new_stamp := self._read_file(found):
                stamps[found.name] = new_stamp
        except Postponed:
            if found.stamp:
                stamps[found.name] = f"{found.stamp}{_REMARK}{_HELD_BACK}"
            if len(self._round.backlog) == backlog:
                self._round.backlog.append(f"the rest of {found.name}")
            raise

    def _read_file(self, found: Input) -> str | None:
        """What to remember of the file, unless it has to be read again next time."""
        failures: list[Failure] = []

        def report(failure: Failure) -> None:
            failures.append(failure)
            self._round.report(failure)

        skipped: Counter[str] = Counter()
        for feed, documents in groupby(found.read(report, lang=self._source.lang), _feed_of):
            if feed:
                self._post_feed(list(documents), feed, found.name)
            else:
                for batch in self._batches(self._wanted(documents, skipped)):
                    self._post(batch, found.name)
        # Only now, since a file that is cut short is read again.
        self._round.tally.update({f"skipped ({reason})": count for reason, count in skipped.items()})

        # A bad record stays bad until the file changes. A fault of the whole file may pass.
        if not found.stamp or any(failure.where == found.name for failure in failures):
            return None
        if failures:
            return f"{found.stamp}{_REMARK}unchanged, with {len(failures)} unread, the first at {failures[0]}"
        return found.stamp

    def _post_feed(self, entries: list[Document], feed: str, file: str) -> None:
        queue = FeedQueue(self._memory.database, feed, self._round.tally)
        if self._longest_wait:
            queue.expire(self._longest_wait)
        posted = queue.take_in(entries, self._selector.reason_to_skip, self._poster.has_posted, self._first)
        for batch in self._batches(posted):
            self._post(batch, file)
        waiting = queue.waiting()
        # Under a cap one by one, so that the queue knows exactly which are out.
        for number, batch in enumerate(
            batches(waiting, 1 if self._per_hour else self._memory.platform.batch_size)
        ):
            try:
                self._post(batch, file)
            except Postponed:
                self._round.backlog.append(f"{len(waiting) - number} entries of {feed}")
                raise
            queue.note_posted(batch)

    def _wanted(self, documents: Iterable[Document], skipped: Counter[str]) -> Iterator[Document]:
        for document in documents:
            self._round.check_stop()
            if reason := self._selector.reason_to_skip(document):
                skipped[reason] += 1
            else:
                yield document

    def _batches(self, documents: Iterable[Document]) -> Iterator[list[Document]]:
        return batches(
            documents, self._memory.platform.batch_size, lambda document: 1 + len(document.text) // 1000
        )

    def _post(self, batch: list[Document], file: str) -> None:
        before = self._round.tally["posted"]
        try:
            self._poster.post(batch, file, self._composer, self._per_hour)
        finally:
            if self._round.tally["posted"] > before:
                self._memory.note_served(self)
        self._bar.update(len(batch))


def _feed_of(document: Document) -> str | None:
    return document.file if document.is_feed_entry else None
