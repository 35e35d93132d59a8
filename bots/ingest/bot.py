"""One round of IngestBot."""

from collections.abc import Callable
from functools import cache, partial
from time import monotonic

from bots.ingest.composing import Composer
from bots.ingest.posting import Poster
from bots.ingest.register import SCHEMA
from db import open_geoparser
from shared.batches import batches
from shared.config import IngestConfig, Source
from shared.documents import Input, find_inputs
from shared.errors import Failure
from shared.geoparser import Geoparser
from shared.platform import connect
from shared.progress import progress
from shared.rounds import Round
from shared.state import Memory, open_memory

NAME = "ingest"
_SAVE_SECONDS = 5
_FAULT_MARK = " ! "


def run(settings: IngestConfig, this_round: Round) -> None:
    geoparser = cache(partial(open_geoparser, this_round.config.gazetteer))
    for account in dict.fromkeys(source.account for source in settings.sources):
        with (
            this_round.apart(),
            connect(this_round.config, account) as platform,
            open_memory(this_round.config.data, NAME, platform, SCHEMA) as memory,
        ):
            memory.flag_as_bot()
            poster = Poster(memory, this_round)
            for source in settings.sources:
                if source.account == account:
                    _SourceReader(source, memory, poster, this_round, geoparser).run()


class _SourceReader:
    def __init__(
        self,
        source: Source,
        memory: Memory,
        poster: Poster,
        this_round: Round,
        geoparser: Callable[[], Geoparser],
    ) -> None:
        self._source = source
        self._memory = memory
        self._poster = poster
        self._round = this_round
        is_local = this_round.config.is_local
        self._composer = Composer(source, is_local=is_local, limit=memory.platform.limit, geoparser=geoparser)

    def run(self) -> None:
        with progress(f"Posting as @{self._source.account}", "documents") as self._bar:
            for argument in self._source.input:
                self._read_feed(argument)

    def _read_feed(self, argument: str) -> None:
        feed = f"@{self._source.account} {argument}"
        cursor = self._memory.cursor(feed, self._composer.options, self._source.lang)
        stamps = cursor.stamps
        saved_at = monotonic()
        try:
            for found in find_inputs([argument], self._round.report, skip=self._round.config.own_files):
                stamp, _, fault = stamps.get(found.name, "").partition(_FAULT_MARK)
                if stamp == found.stamp:
                    if fault:
                        self._round.report(Failure(found.name, fault))
                    continue
                if new_stamp := self._read_file(found):
                    stamps[found.name] = new_stamp
                if monotonic() - saved_at > _SAVE_SECONDS:
                    cursor.save(stamps)
                    saved_at = monotonic()
        finally:
            if stamps:
                cursor.save(stamps)

    def _read_file(self, found: Input) -> str | None:
        """What to remember of the file, unless it has to be read again next time."""
        failures: list[Failure] = []

        def report(failure: Failure) -> None:
            failures.append(failure)
            self._round.report(failure)

        documents = found.read(report, lang=self._source.lang)
        for batch in batches(
            documents, self._memory.platform.batch_size, weigh=lambda d: 1 + len(d.text) // 1000
        ):
            self._round.check_stop()
            self._poster.post(batch, found.name, self._composer)
            self._bar.update(len(batch))

        # A bad record stays bad until the file changes. A fault of the whole file may pass.
        if not found.stamp or any(failure.where == found.name for failure in failures):
            return None
        if failures:
            return f"{found.stamp}{_FAULT_MARK}unchanged, with {len(failures)} unread, the first at {failures[0]}"
        return found.stamp
