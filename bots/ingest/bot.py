"""One round of IngestBot, and taking a source down."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.ingest import entry_ids, feeds, register
from bots.ingest.posting import Poster
from bots.ingest.sources import SourceReader
from shared.config import IngestConfig
from shared.rounds import Round
from shared.state import Memory, open_memory

NAME = "ingest"
_SCHEMA = register.SCHEMA + feeds.SCHEMA + entry_ids.SCHEMA


def run(settings: IngestConfig, this_round: Round) -> None:
    for account in dict.fromkeys(source.account for source in settings.sources):
        with this_round.apart(), _open(account, this_round) as (memory, poster):
            with this_round.apart():
                poster.take_down_removed()
            readers = [
                SourceReader(source, argument, memory, poster, this_round)
                for source in settings.sources
                if source.account == account
                for argument in source.input
            ]
            # Each is read even when the cap is reached, since a feed does not keep its entries for long.
            for reader in memory.in_turn(readers) if this_round.config.has_caps else readers:
                with this_round.apart():
                    reader.run()


def set_removed(account: str, origin: str | None, this_round: Round, *, removed: bool) -> int:
    """Take down, or let back in, what the account has from a file, folder or URL; everything with None.

    Returns the number of documents concerned. Deletions that a rate limit holds up go on in later rounds.
    """
    with _open(account, this_round) as (_, poster):
        count = poster.set_removed(origin, removed=removed)
        with this_round.apart():
            poster.take_down_removed()
        return count


@contextmanager
def _open(account: str, this_round: Round) -> Iterator[tuple[Memory, Poster]]:
    with open_memory(this_round, NAME, account, _SCHEMA) as memory:
        yield memory, Poster(memory, this_round)
