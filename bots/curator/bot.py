"""One round of CuratorBot: each story is written once, kept in the ledger, and posted as the cap allows."""

import dataclasses
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from typing import TypeVar

from msgspec import json
from msgspec.structs import replace

from bots.curator.keys import key_at
from shared.config.curator import CuratorConfig, StoryConfig
from shared.database import get_meta, set_meta
from shared.digest import digest
from shared.errors import Failure, PulsemapError
from shared.platform import Draft, Post
from shared.pulse import is_geopulse, read_pulse
from shared.rounds import Round
from shared.state import Memory, Message, Outbox, open_memory

NAME = "curator"
_SCHEMA = """
    CREATE TABLE waiting (story TEXT NOT NULL, key TEXT NOT NULL UNIQUE, draft BLOB NOT NULL);
"""
T = TypeVar("T")
_TRIES = 3  # rounds in which a story waits for mementos that may yet come


def run(settings: CuratorConfig, this_round: Round) -> None:
    for account in dict.fromkeys(story.account for story in settings.stories):
        stories = [story for story in settings.stories if story.account == account]
        with this_round.apart(), open_memory(this_round, NAME, account, _SCHEMA) as memory:
            outbox = Outbox(memory, this_round, _recognise, is_capped=True)
            for story in stories:
                with this_round.apart():
                    _Thread(story, stories, memory, outbox, this_round).go_on()


def _recognise(post: Post) -> str | None:
    return None if is_geopulse(post.text) else read_pulse(post.text).key


class _Thread:
    """Each post is a subject of its own to the outbox, which so finds it again by its key."""

    def __init__(
        self,
        story: StoryConfig,
        stories: list[StoryConfig],
        memory: Memory,
        outbox: Outbox,
        this_round: Round,
    ) -> None:
        self._story = story
        self._memory = memory
        self._database = memory.database
        self._outbox = outbox
        self._round = this_round
        self._name = self._first_title([each.title for each in stories])

    def go_on(self) -> None:
        if self._outbox.has_sent(key_at(self._name, None)):
            return
        if not self._waiting():
            self._write()
        per_hour = self._story.hourly_cap(is_local=self._round.config.is_local)
        waiting = [(key, draft) for key, draft in self._waiting() if not self._outbox.has_sent(key)]
        try:
            while waiting:
                key, draft = waiting[0]
                self._outbox.send([Message(key, [replace(draft, parent=self._last_post())])], per_hour)
                del waiting[0]
        finally:
            if waiting:
                self._round.backlog.append(f"{len(waiting):,} posts of {self._story.title!r}")
        self._database.execute("DELETE FROM waiting WHERE story = ?", (self._name,))
        self._database.commit()

    def _first_title(self, titles: list[str]) -> str:
        """A story goes by its first title, so that mending its title or its input does not post it again."""
        story, database = self._story, self._database
        by_title, by_input = f"titled {story.title}", f"read {digest(story.input, story.reading_basis)}"
        # Two stories may have one input, and then it tells neither.
        taken = {get_meta(database, f"titled {title}") for title in titles}
        earlier = get_meta(database, by_input)
        first = get_meta(database, by_title) or (earlier if earlier and earlier not in taken else story.title)
        set_meta(database, by_title, first)
        set_meta(database, by_input, first)
        database.commit()
        return first

    def _sent(self) -> list[str]:
        return list(takewhile(self._outbox.has_sent, (key_at(self._name, at) for at in count())))

    def _last_post(self) -> str | None:
        """That still stands: one may have been deleted by hand."""
        return next((post.id for key in reversed(self._sent()) for post in self._outbox.posted(key, 1)), None)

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
            collection.add(
                self._until_stopped(read_items(story.input, failures.append, options, skip=config.own_files))
            )
            self._require_enough(failures, has_documents=bool(collection.items))
            setting = Setting(collection, Locator(config.gazetteer, story.focus), story.seed)
            teller = Teller(story, setting, self._memory.platform.limit, is_local=config.is_local)
            posts = (post for key in self._sent() for post in self._outbox.thread(key, 1) or [None])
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
