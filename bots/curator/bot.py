"""One round of CuratorBot: each story is written once, kept in the ledger, and posted as the cap allows."""

import dataclasses
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import TypeVar

from msgspec import json
from msgspec.structs import replace

from bots.curator.keys import key_at
from shared.config.curator import LONGEST_THREAD, CuratorConfig, StoryConfig
from shared.database import get_meta, set_meta
from shared.digest import digest
from shared.errors import Failure, PulsemapError
from shared.platform import Draft, Post
from shared.pulse import is_geopulse, read_pulse
from shared.rounds import Round
from shared.state import Memory, Message, Outbox, Tables, open_memory
from shared.state.memory import MOVE_REMOVED

NAME = "curator"
_SCHEMA = """
    CREATE TABLE waiting (story TEXT NOT NULL, key TEXT NOT NULL UNIQUE, draft BLOB NOT NULL);
    CREATE TABLE names (name TEXT PRIMARY KEY, story TEXT NOT NULL);  -- each title and input that a story has had
"""
_TABLES = Tables(_SCHEMA, MOVE_REMOVED, removals="CREATE TABLE removed (story TEXT PRIMARY KEY);")
T = TypeVar("T")
_TRIES = 3  # rounds in which a story waits for mementos that may yet come


def run(settings: CuratorConfig, this_round: Round) -> None:
    for account in dict.fromkeys(story.account for story in settings.stories):
        stories = [story for story in settings.stories if story.account == account]
        with this_round.apart(), open_memory(this_round, NAME, account, _TABLES) as memory:
            outbox = Outbox(memory, this_round, _recognise, is_capped=True)
            _take_down_removed(memory.database, outbox)
            for story in stories:
                with this_round.apart():
                    name = _first_title(story, stories, memory.database)
                    _Thread(story, name, memory, outbox, this_round).go_on()


def set_removed(
    account: str, stories: list[StoryConfig], titles: list[str] | None, this_round: Round, *, removed: bool
) -> None:
    """Take down, or let back in, those of the account's stories that have these titles; all that it told with None."""
    with open_memory(this_round, NAME, account, _TABLES) as memory:
        database = memory.database
        names = {story.title: _first_title(story, stories, database) for story in stories}
        told = database.execute("SELECT story FROM names").fetchall()
        chosen = told if titles is None else [(names[title],) for title in titles]
        change = (
            "INSERT OR IGNORE INTO removed VALUES (?)" if removed else "DELETE FROM removed WHERE story = ?"
        )
        database.executemany(change, chosen)
        database.execute("DELETE FROM waiting WHERE story IN removed")
        database.commit()
        with this_round.apart():
            _take_down_removed(database, Outbox(memory, this_round, _recognise, is_capped=True))


def _take_down_removed(database: Connection, outbox: Outbox) -> None:
    for (name,) in database.execute("SELECT story FROM removed").fetchall():
        outbox.send([Message(key, []) for key in [*_sent(name, outbox), key_at(name, None)]])


def _first_title(story: StoryConfig, stories: list[StoryConfig], database: Connection) -> str:
    """A story goes by its first title, so that mending its title or its input does not post it again."""
    known = dict(database.execute("SELECT name, story FROM names"))
    by_title, by_input = f"titled {story.title}", f"read {digest(story.input, story.reading_basis)}"
    # Two stories may have one input, and then it tells neither.
    taken = {known.get(f"titled {each.title}") for each in stories}
    earlier = known.get(by_input)
    first = known.get(by_title) or (earlier if earlier and earlier not in taken else story.title)
    database.executemany("REPLACE INTO names VALUES (?, ?)", [(by_title, first), (by_input, first)])
    database.commit()
    return first


def _sent(name: str, outbox: Outbox) -> list[str]:
    """The keys up to the last that was sent. A rebuilt ledger has gaps where posts were deleted by hand."""
    keys = [key_at(name, at) for at in range(LONGEST_THREAD)]
    while keys and not outbox.has_sent(keys[-1]):
        keys.pop()
    return keys


def _recognise(post: Post) -> str | None:
    return None if is_geopulse(post.text) else read_pulse(post.text).key


class _Thread:
    """Each post is a subject of its own to the outbox, which so finds it again by its key."""

    def __init__(
        self, story: StoryConfig, name: str, memory: Memory, outbox: Outbox, this_round: Round
    ) -> None:
        self._story = story
        self._memory = memory
        self._database = memory.database
        self._outbox = outbox
        self._round = this_round
        self._name = name

    def go_on(self) -> None:
        is_removed = self._database.execute("SELECT 1 FROM removed WHERE story = ?", (self._name,)).fetchone()
        if is_removed or self._outbox.has_sent(key_at(self._name, None)):
            return
        if not self._waiting():
            self._write()
        per_hour = self._story.hourly_cap(is_local=self._round.config.is_local)
        is_set_aside, has_sent = self._outbox.is_set_aside, self._outbox.has_sent
        waiting = [(key, draft) for key, draft in self._waiting() if is_set_aside(key) or not has_sent(key)]
        try:
            while waiting:
                key, draft = waiting[0]
                self._outbox.send([Message(key, [replace(draft, parent=self._last_post())])], per_hour)
                if is_set_aside(key):  # the next has to answer it
                    return
                del waiting[0]
        finally:
            if waiting:
                self._round.backlog.append(f"{len(waiting):,} posts of {self._story.title!r}")
        self._database.execute("DELETE FROM waiting WHERE story = ?", (self._name,))
        self._database.commit()

    def _last_post(self) -> str | None:
        """That still stands: one may have been deleted by hand."""
        sent = _sent(self._name, self._outbox)
        return next((post.id for key in reversed(sent) for post in self._outbox.posted(key, 1)), None)

    def _waiting(self) -> list[tuple[str, Draft]]:
        rows = self._database.execute(
            "SELECT key, draft FROM waiting WHERE story = ? ORDER BY rowid", (self._name,)
        )
        return [(key, json.decode(draft, type=Draft)) for key, draft in rows]

    def _write(self) -> None:
        # Imported only now: nearly every round finds its stories told.
        from bots.curator.collection import Collection
        from bots.curator.items import read_items
        from bots.curator.places import Locator
        from bots.curator.sampling.setting import Setting
        from bots.curator.thread import Teller

        story, config = self._story, self._round.config
        failures: list[Failure] = []
        options = dataclasses.replace(story.reading_options(story.lang), asks_again=True)
        with Collection() as collection:
            collection.add(self._until_stopped(read_items(story.input, failures.append, options)))
            self._require_enough(failures, has_documents=bool(collection.items))
            setting = Setting(collection, Locator(config.gazetteer, story.focus), story.seed)
            teller = Teller(story, setting, self._memory.platform.limit, is_local=config.is_local)
            sent = _sent(self._name, self._outbox)
            posts = (post for key in sent for post in self._outbox.thread(key, 1) or [None])
            drafts = teller.drafts(self._name, [read_pulse(post.text) if post else None for post in posts])
        rows = ((self._name, key, json.encode(draft)) for key, draft in drafts)
        self._database.executemany("INSERT INTO waiting VALUES (?, ?, ?)", rows)
        self._database.commit()

    def _until_stopped(self, steps: Iterable[T]) -> Iterator[T]:
        for step in steps:
            self._round.check_stop()
            yield step

    def _require_enough(self, failures: list[Failure], *, has_documents: bool) -> None:
        """A story is told once, so not from a collection of which an outage has hidden a part."""
        from bots.curator.errors_file import note_errors
        from shared.documents.fetching import Unfetched

        for failure in failures:
            self._round.report(failure)
        note_errors(self._round.config.data / "status" / f"{NAME}-errors.tsv", self._story.input, failures)
        if not has_documents:
            raise PulsemapError(f"the input of {self._story.title!r} gave no documents")
        tries = int(get_meta(self._database, f"tries {self._name}") or 0) + 1
        may_pass = (
            each.may_pass if isinstance(each, Unfetched) else each.where in self._story.input
            for each in failures
        )
        if tries < _TRIES and any(may_pass):
            set_meta(self._database, f"tries {self._name}", str(tries))
            self._database.commit()
            raise PulsemapError(
                f"{self._story.title!r} waits for the rest of its input (try {tries} of {_TRIES})"
            )
