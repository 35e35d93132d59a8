"""One round of GeoParsingBot."""

from collections import deque
from collections.abc import Iterator

from bots.geoparsing.answering import answer
from db import open_geoparser
from shared.config import Followed, GeoparsingConfig
from shared.geoparser.focus import resolve_focus
from shared.platform import Feed, Post, connect
from shared.platform.consent import reason_to_leave_alone
from shared.progress import progress
from shared.pulse import is_geopulse
from shared.rounds import Round
from shared.state import Memory, Message, Outbox, open_memory

NAME = "geoparsing"


def run(settings: GeoparsingConfig, this_round: Round) -> None:
    with (
        connect(this_round.config, settings.account) as platform,
        open_memory(this_round.config.data, NAME, platform) as memory,
    ):
        memory.flag_as_bot()
        _GeoParsingBot(settings, memory, this_round).run()


class _GeoParsingBot:
    def __init__(self, settings: GeoparsingConfig, memory: Memory, this_round: Round) -> None:
        self._memory = memory
        self._platform = memory.platform
        self._round = this_round
        self._geoparser = open_geoparser(this_round.config.gazetteer)
        self._watcher = memory.platform.watcher(memory.database)
        self._outbox = Outbox(memory, this_round, self._recognise)
        self._focus = {f.account: resolve_focus(self._geoparser, f.focus) for f in settings.follow}
        self._followed: dict[str, Followed] = {}
        for followed in settings.follow:
            with this_round.apart():
                self._followed[self._platform.profile(followed.account).account] = followed

    def run(self) -> None:
        with self._round.apart():
            self._follow_changes()
        # A page from each account in turn, so that a busy one does not use up the budget of all.
        turns = deque(map(self._read, self._followed.values()))
        with progress("Finding places", "pulses") as bar:
            while turns:
                self._round.check_stop()
                turn = turns.popleft()
                with self._round.apart():
                    if (count := next(turn, None)) is not None:
                        bar.update(count)
                        turns.append(turn)

    def _read(self, followed: Followed) -> Iterator[int]:
        feed = Feed("account", followed.account)
        basis = (followed.lang, followed.focus, self._geoparser.revision) if self._round.redo else ()
        cursor = self._memory.cursor(feed, followed.since, *basis)
        for page in self._platform.read(feed, cursor.position):
            pulses = [post for post in page.posts if self._may_answer(post, followed)]
            self._watcher.watch(pulses)
            self._outbox.send([self._answer(post, followed) for post in pulses])
            self._memory.database.commit()
            cursor.save(page.position)
            yield len(page.posts)

    def _follow_changes(self) -> None:
        for edited, deleted in self._watcher.changes():
            messages = [Message(post_id, []) for post_id in deleted]
            for post in edited:
                if followed := self._followed.get(post.author):
                    allowed = self._may_answer(post, followed)
                    messages.append(self._answer(post, followed) if allowed else Message(post.id, []))
            self._outbox.send(messages)
        self._memory.database.commit()

    def _may_answer(self, post: Post, followed: Followed) -> bool:
        reason = reason_to_leave_alone(post, unlisted_allowed=False)
        if is_geopulse(post.text):
            reason = "a geopulse"
        elif followed.since and post.created < followed.since:
            reason = f"posted before {followed.since}"
        if reason:
            self._round.tally[f"skipped ({reason})"] += 1
        return reason is None

    def _answer(self, post: Post, followed: Followed) -> Message:
        drafts = answer(
            post, self._geoparser, followed.lang, self._focus[followed.account], self._platform.limit
        )
        if not drafts:
            self._round.tally["skipped (no place)"] += 1
        return Message(post.id, drafts)

    def _recognise(self, post: Post) -> str | None:
        if not post.parent or not is_geopulse(post.text):
            return None
        self._watcher.watch_unseen([post.parent])
        return post.parent
