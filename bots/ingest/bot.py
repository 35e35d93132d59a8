"""One round of IngestBot, and taking a source down."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.ingest import entry_ids, feeds, register, versions
from bots.ingest.events import files
from bots.ingest.events.reporting import Reporter
from bots.ingest.posting import Poster
from bots.ingest.sources import SourceReader
from db.place_finder import PlaceFinder
from shared.config import IngestConfig, Source
from shared.rounds import Round
from shared.state import Memory, open_memory

NAME = "ingest"
_SCHEMA = register.SCHEMA + versions.SCHEMA + feeds.SCHEMA + entry_ids.SCHEMA + files.SCHEMA


def run(settings: IngestConfig, this_round: Round) -> None:
    for account in dict.fromkeys(source.account for source in settings.sources):
        with this_round.apart():
            _run_account(
                account, [source for source in settings.sources if source.account == account], this_round
            )


def _run_account(account: str, sources: list[Source], this_round: Round) -> None:
    config = this_round.config
    merged = [source for source in sources if source.form == "events"]
    reporter = Reporter(merged[0], PlaceFinder(config.gazetteer, merged[0].focus)) if merged else None
    with _open(account, this_round, reporter) as (memory, poster):
        with this_round.apart():
            poster.take_down_removed()
        readers = [
            SourceReader(source, argument, memory, poster, this_round)
            for source in sources
            for argument in source.input
        ]
        # Each is read even when the cap is reached, since a feed does not keep its entries for long.
        for reader in memory.in_turn(readers) if config.has_caps else readers:
            with this_round.apart():
                reader.run()
        # Last, so that an event's pulse has the toll of all the reports at hand.
        caps = (source.hourly_cap(is_local=config.is_local) for source in merged or sources)
        poster.announce_events(min(filter(None, caps), default=None))


def set_removed(account: str, origin: str | None, this_round: Round, *, removed: bool) -> int:
    """Take down, or let back in, what the account has from a file, folder or URL; everything with None.

    Returns the number of documents concerned. Deletions that a rate limit holds up go on in later rounds.
    """
    with _open(account, this_round) as (_, poster):
        count = poster.set_removed(origin, removed=removed)
        this_round.tally["let back in"] += 0 if removed else count
        with this_round.apart():
            poster.take_down_removed()
        return count


@contextmanager
def _open(
    account: str, this_round: Round, reporter: Reporter | None = None
) -> Iterator[tuple[Memory, Poster]]:
    with open_memory(this_round, NAME, account, _SCHEMA) as memory:
        yield memory, Poster(memory, this_round, reporter)
