"""One bot's private state for one account: a ledger file, and the cursors that go with it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from shared.database import get_meta, open_database, set_meta
from shared.platform import Platform
from shared.state.cursors import Cursor, require_same_platform
from shared.state.ledger import LEDGER_SCHEMA

FORMAT_VERSION = 1
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Memory:
    database: sqlite3.Connection
    platform: Platform
    data: Path
    bot: str

    def cursor(self, feed: object, *basis: object) -> Cursor:
        """A cursor starts over when `basis` changes, and when the ledger is not the one that it knew."""
        grounds = " ".join(map(str, [get_meta(self.database, "id"), *basis]))
        return Cursor(self.data / "cursors", self.bot, str(feed), self.platform.address, grounds)

    def flag_as_bot(self) -> None:
        """Tell members, and other bots, that the account is automated. It also proves the token to be its own."""
        account = self.platform.account
        if not self.platform.profile(account).is_bot and (refusal := self.platform.set_profile(is_bot=True)):
            _log.warning("@%s could not be flagged as a bot: %s", account, refusal.reason)


@contextmanager
def open_memory(data: Path, bot: str, platform: Platform, schema: str = "") -> Iterator[Memory]:
    """`schema` adds the bot's own tables. What the bot has not committed at the end is dropped."""
    path = data / "ledgers" / f"{bot}.{platform.account}.db"
    advice = "Delete it: the bot then rebuilds it from its own posts."
    with closing(open_database(path, LEDGER_SCHEMA + schema, FORMAT_VERSION, if_damaged=advice)) as database:
        if saved := get_meta(database, "platform"):
            require_same_platform(path, saved, platform.address)
        else:
            set_meta(database, "platform", platform.address)
            database.commit()
        yield Memory(database, platform, data, bot)
