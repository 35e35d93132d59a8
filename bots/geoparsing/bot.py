"""One round of GeoParsingBot."""

from collections import Counter, deque
from collections.abc import Collection, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

from bots.geoparsing.answering import Answerer
from db import open_geoparser
from shared.batches import batches
from shared.config import Followed, GeoparsingConfig
from shared.platform import Feed, Post, Postponed, Watcher
from shared.platform.consent import reason_to_leave_alone
from shared.progress import progress
from shared.pulse import is_geopulse
from shared.rounds import Round
from shared.state import Cursor, Memory, Message, Outbox, open_memory

NAME = "geoparsing"
_TURN_ON_A_SERVER = 10  # pulses


def run(settings: GeoparsingConfig, this_round: Round, *, redo: Collection[str] = ()) -> None:
    """The accounts in `redo` are read again from their first post, in later rounds too if need be."""
    with open_memory(this_round, NAME, settings.account) as memory:
        _GeoParsingBot(settings, memory, this_round).run(redo)


def withdraw(account: str, settings: GeoparsingConfig, this_round: Round) -> None:
    """Delete all replies to an account."""
    with open_memory(this_round, NAME, settings.account) as memory:
        outbox = Outbox(memory, this_round, partial(_recognise, memory.platform.watcher(memory.database)))
        for page in memory.platform.read(Feed("account", account), None):
            outbox.send([Message(post.id, []) for post in page.posts])


class _GeoParsingBot:
    def __init__(self, settings: GeoparsingConfig, memory: Memory, this_round: Round) -> None:
        self._memory = memory
        self._platform = memory.platform
        self._round = this_round
        self._watcher = memory.platform.watcher(memory.database)
        self._outbox = Outbox(memory, this_round, partial(_recognise, self._watcher))
        geoparser = open_geoparser(this_round.config.gazetteer)
        self._answerers: dict[str, Answerer] = {}  # by account, as its posts spell it
        for followed in settings.follow:
            with this_round.apart():
                answerer = Answerer(followed, geoparser, self._platform)
                self._answerers[self._platform.profile(followed.account).account] = answerer

    def run(self, redo: Collection[str]) -> None:
        for answerer in self._answerers.values():
            if answerer.followed.account in redo:
                self._cursor(answerer).rewind()
        with self._round.apart():
            self._outbox.catch_up()
            self._follow_changes()
        # A few pulses from each account in turn, so that a busy one does not use up the budget of all.
        turns = deque(map(self._read, self._memory.in_turn(self._answerers)))
        with progress("Finding places", "pulses") as bar:
            while turns:
                self._round.check_stop()
                turn = turns.popleft()
                with self._round.apart():
                    if (count := next(turn, None)) is not None:
                        bar.update(count)
                        turns.append(turn)

    def _cursor(self, answerer: Answerer) -> Cursor:
        followed = answerer.followed
        # Edits are free on the local platform. On a server they wait for `pulsemap redo`.
        basis = answerer.basis if self._round.config.is_local else ""
        return self._memory.cursor(
            Feed("account", followed.account), followed.since, followed.unlisted, basis
        )

    def _read(self, account: str) -> Iterator[int]:
        answerer = self._answerers[account]
        cursor = self._cursor(answerer)
        turn = self._platform.batch_size if self._round.config.is_local else _TURN_ON_A_SERVER
        for page in self._platform.read(Feed("account", answerer.followed.account), cursor.position):
            skipped: Counter[str] = Counter()
            for posts in batches(page.posts, turn):
                try:
                    self._answer(posts, answerer, skipped)
                except Postponed:
                    self._round.backlog.append(f"@{account}'s posts from {posts[0].created} on")
                    raise
                self._memory.note_served(account)
                yield len(posts)
            cursor.save(page.position)
            # Only now, since a page that is cut short is read again.
            self._round.tally.update({f"skipped ({reason})": count for reason, count in skipped.items()})

    def _answer(self, posts: list[Post], answerer: Answerer, skipped: Counter[str]) -> None:
        messages = []
        allowed = []
        since = answerer.followed.since
        for post in posts:
            if since and post.created < since:  # replies from before `since` was set stay
                skipped[f"posted before {since}"] += 1
                continue
            reason = _reason_to_skip(post, answerer.followed)
            drafts = [] if reason else answerer.answer(post)
            messages.append(Message(post.id, drafts))
            if not reason:
                allowed.append(post)
            if not drafts:
                skipped[reason or "no place"] += 1
        self._watcher.watch(allowed)
        self._outbox.send(messages)

    def _follow_changes(self) -> None:
        for changes in self._watcher.changes(everything=self._round.recheck_all):
            try:
                self._outbox.send([Message(post_id, []) for post_id in changes.deleted])
                for author, posts in groupby(changes.edited, attrgetter("author")):
                    if author in self._answerers:
                        self._answer(list(posts), self._answerers[author], Counter())
                self._watcher.settle(changes)
            except Postponed as postponed:
                # Edits and deletions have separate budgets, so the next batch may still get through.
                self._round.setbacks.append(postponed)
            finally:
                self._memory.database.commit()
        self._memory.database.commit()


def _reason_to_skip(post: Post, followed: Followed) -> str | None:
    if is_geopulse(post.text):
        return "a geopulse"
    return reason_to_leave_alone(post, unlisted_allowed=followed.unlisted)


def _recognise(watcher: Watcher, post: Post) -> str | None:
    if not post.parent or not is_geopulse(post.text):
        return None
    watcher.watch_unseen([post.parent])
    return post.parent
