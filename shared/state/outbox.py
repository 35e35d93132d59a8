"""The one way out for every bot's posts.

A bot says which posts should exist about a subject. The outbox posts, edits and deletes until that is so, and
saying it twice changes nothing. Before it acts, it reads whatever the account has posted since the last entry
in the ledger. That one step covers a crash, a lost answer and a lost ledger alike.
"""

import logging
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from shared.database import get_meta, set_meta
from shared.digest import digest
from shared.platform import Draft, Feed, Post, Refusal, Unavailable
from shared.pulse import part_key
from shared.rounds import Round
from shared.state.cap import HourlyCap
from shared.state.ledger import Entry, Ledger
from shared.state.memory import Memory
from shared.text.length import Limit

_RETRY_SECONDS = (1, 4)
_log = logging.getLogger(__name__)


class Message(NamedTuple):
    """All the posts about one subject. Drafts with no parent form a thread; no drafts takes the posts down."""

    subject: str
    drafts: Sequence[Draft | None]  # None leaves a post as it is


class _Step(NamedTuple):
    key: str
    entry: Entry
    draft: Draft
    digest: int


class _Plan(NamedTuple):
    posts: list[_Step]
    edits: list[_Step]
    deletions: list[tuple[str, Entry]]


def word(write: Callable[[Limit], str], limit: Limit, blank: Draft) -> Draft:
    """Fill a draft with what `write` fits into the limit, and a shorter text where servers may disagree."""
    limit = limit.beside(blank.warning)
    text = write(limit)
    shorter = write(limit.in_code_points()) if len(text) > limit.characters else None
    return replace(blank, text=text, shorter=shorter)


class Outbox:
    def __init__(
        self,
        memory: Memory,
        this_round: Round,
        recognise: Callable[[Post], str | None],
        *,
        is_capped: bool = False,
    ) -> None:
        """`recognise` gives the subject of one of the account's posts, or None if this bot did not write it.

        With `is_capped`, posts are counted, so that `send` can be given a number per hour.
        """
        self._database = memory.database
        self._platform = memory.platform
        self._ledger = Ledger(memory.database)
        self._round = this_round
        self._recognise = recognise
        self._is_caught_up = False
        self.cap = HourlyCap(memory.database, memory.platform.account)
        self._is_capped = is_capped

    def send(self, messages: Sequence[Message], per_hour: int | None = None) -> None:
        """Each subject at most once. Whatever was done is committed, also when an error cuts the batch short."""
        if not messages:
            return
        for pause in (*_RETRY_SECONDS, None):
            try:
                self.catch_up()
                self._carry_out(self._plan(messages), per_hour)
                return
            except Unavailable:
                self._is_caught_up = False
                if pause is None:
                    raise
                self._round.pause(pause)
            finally:
                self._database.commit()

    def catch_up(self) -> None:
        if self._is_caught_up:
            return
        own = Feed("account", self._platform.account)
        for page in self._platform.read(own, get_meta(self._database, "own posts")):
            for post in page.posts:
                if subject := self._recognise(post):
                    self._recover(subject, post)
            set_meta(self._database, "own posts", page.position)
            self._database.commit()
            self._round.check_stop()
        self._is_caught_up = True

    def forget_refusals(self) -> None:
        """Let refused posts be tried again the next time that they are sent."""
        self._ledger.forget_refusals()
        self._database.commit()

    def has_sent(self, subject: str) -> bool:
        self.catch_up()
        return self._ledger[subject].digest is not None

    def count_posts(self, subject: str) -> int:
        self.catch_up()
        return next(part for part in count() if not self._ledger[part_key(subject, part)].post)

    def thread(self, subject: str, at_most: int) -> list[Post | None]:
        """The first posts about a subject as they stand on the platform, with None for one deleted by hand."""
        ids = [post for part in range(at_most) if (post := self._ledger[part_key(subject, part)].post)]
        found = self._platform.fetch(ids) if ids else {}
        return [found.get(post_id) for post_id in ids]

    def posted(self, subject: str, at_most: int) -> list[Post]:
        return [post for post in self.thread(subject, at_most) if post]

    def _recover(self, subject: str, post: Post) -> None:
        for part in count():
            key = part_key(subject, part)
            entry = self._ledger[key]
            if entry.post is None:
                self._ledger[key] = Entry(post.id, _digest(post), None, entry.deletions)
                if self._is_capped:
                    self.cap.note(post.created)
            if entry.post in (None, post.id):
                return

    def _plan(self, messages: Iterable[Message]) -> _Plan:
        plan = _Plan([], [], [])
        for subject, drafts in messages:
            if self._plan_parts(plan, subject, drafts) or not drafts:
                self._plan_deletions(plan, subject, len(drafts))
        return plan

    def _plan_parts(self, plan: _Plan, subject: str, drafts: Sequence[Draft | None]) -> bool:
        """Whether the last part was sent before, so that there may be more after it."""
        previous = None
        previous_is_planned = was_sent = False
        for part, draft in enumerate(drafts):
            key = part_key(subject, part)
            entry = self._ledger[key]
            was_sent = entry.digest is not None
            if draft is None:
                previous, previous_is_planned = entry.post, False
                continue
            wanted = _digest(draft)
            if entry.post:
                if entry.digest != wanted:
                    plan.edits.append(_Step(key, entry, draft, wanted))
                previous, previous_is_planned = entry.post, False
            elif entry.digest != wanted:
                # A server would answer a reused token with the post that was deleted.
                token = f"{key}-{entry.deletions}"
                continues = previous_is_planned and not draft.parent
                placed = replace(draft, parent=draft.parent or previous, continues=continues, token=token)
                plan.posts.append(_Step(key, entry, placed, wanted))
                previous_is_planned = True
        return was_sent

    def _plan_deletions(self, plan: _Plan, subject: str, first: int) -> None:
        surplus = []
        for part in count(first):
            key = part_key(subject, part)
            entry = self._ledger[key]
            if entry.digest is None:
                break
            surplus.append((key, entry))
        # From the end, so that a run that is cut short leaves no gap to hide the rest.
        plan.deletions.extend(reversed(surplus))

    def _carry_out(self, plan: _Plan, per_hour: int | None) -> None:
        # Taking back comes first: it must not wait behind a spent posting budget.
        if plan.deletions:
            self._delete(plan.deletions)
        if plan.edits:
            results = self._platform.edit([(str(step.entry.post), step.draft) for step in plan.edits])
            for step, refusal in zip(plan.edits, results, strict=True):
                if refusal and step.draft.parent:  # a reply must not go on quoting what was taken back
                    self._delete([(step.key, step.entry)])
                    step = step._replace(entry=self._ledger[step.key])
                self._record(step, step.entry.post, refusal, "edited")
                self._round.check_stop()
        room = self.cap.room(per_hour) if per_hour else len(plan.posts)
        if posts := plan.posts[:room]:
            self._post(posts)
        if per_hour and room < len(plan.posts):
            raise self.cap.reached(per_hour)

    def _delete(self, deletions: list[tuple[str, Entry]]) -> None:
        results = self._platform.delete([entry.post for _, entry in deletions if entry.post])
        for key, entry in deletions:
            if entry.post and (refusal := next(results)):
                self._ledger[key] = entry._replace(refusal=refusal.reason)
                self._note_refusal(key, refusal)
            else:
                self._ledger[key] = Entry(deletions=entry.deletions + 1)
                self._round.tally["deleted"] += bool(entry.post)
            self._round.check_stop()

    def _post(self, steps: list[_Step]) -> None:
        last = None
        try:
            for step, result in zip(steps, self._platform.post([step.draft for step in steps]), strict=True):
                if isinstance(result, Refusal):
                    self._record(step, None, result, "posted")
                else:
                    self._record(step, result, None, "posted")
                    last = result
                    if self._is_capped:
                        self.cap.note()
                self._round.check_stop()
        finally:
            if last:
                set_meta(self._database, "own posts", last)

    def _record(self, step: _Step, post_id: str | None, refusal: Refusal | None, done: str) -> None:
        reason = refusal.reason if refusal else None
        self._ledger[step.key] = Entry(post_id, step.digest, reason, step.entry.deletions)
        if refusal:
            self._note_refusal(step.key, refusal)
        else:
            self._round.tally[done] += 1

    def _note_refusal(self, key: str, refusal: Refusal) -> None:
        _log.warning("@%s: the post for %s was refused: %s", self._platform.account, key, refusal.reason)
        self._round.tally[f"refused ({refusal.reason})"] += 1


def _digest(post: Post | Draft) -> int:
    # White space is left out: it does not all survive a server's HTML.
    return digest(post.text.replace(" ", "").replace("\n", ""), post.warning, post.lang)
