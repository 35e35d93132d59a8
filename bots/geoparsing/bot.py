"""GeoParsingBot's entry points: running one round, and deleting its replies to an account."""

import logging
from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import groupby
from operator import attrgetter

from pulsemap.bots.geoparsing.changed_corrections import ChangedCorrections, TouchedPulses
from pulsemap.bots.geoparsing.engines import open_engine
from pulsemap.bots.geoparsing.found_places import places_of
from pulsemap.bots.geoparsing.members.approved import ApprovedCorrections
from pulsemap.bots.geoparsing.members.conversation import Conversation
from pulsemap.bots.geoparsing.members.places import MemberPlaceReader
from pulsemap.bots.geoparsing.members.records import WAITS, Records, correction_in
from pulsemap.bots.geoparsing.members.verdicts import LeftVerdicts
from pulsemap.bots.geoparsing.pulse_reader import PulsePost, PulseReader, parse_posts
from pulsemap.bots.geoparsing.replies import is_too_old, reason_to_skip, reply_drafts
from pulsemap.bots.geoparsing.starts import STARTS_SCHEMA, update_starts
from pulsemap.bots.geoparsing.superseded import KEYED_SCHEMA, SupersededPulses
from pulsemap.bots.geoparsing.threads import THREADS_SCHEMA, PassageThreads
from pulsemap.db import open_geoparser
from pulsemap.db.download_advice import DownloadAdvice
from pulsemap.shared.config import FollowedAccount, GeoparsingConfig
from pulsemap.shared.messaging.platform import Changes, Draft, Post, PostFeed, Postponed, Watcher
from pulsemap.shared.messaging.pulse import is_geopulse
from pulsemap.shared.messaging.round import Round
from pulsemap.shared.messaging.state import BotState, BotTables, Cursor, Message, Outbox, open_bot_state
from pulsemap.shared.messaging.state.ledger import Ledger
from pulsemap.shared.messaging.state.withdrawals import Withdrawals
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.runtime.errors import PulsemapError
from pulsemap.shared.runtime.progress import progress
from pulsemap.shared.storage.database import get_meta, set_meta

NAME = "geoparsing"
_TABLES = BotTables(THREADS_SCHEMA + KEYED_SCHEMA, removals=STARTS_SCHEMA)
_PULSES_PER_TURN = 10  # on a server
_log = logging.getLogger(__name__)


def run(settings: GeoparsingConfig, this_round: Round, *, redo: Collection[str] = ()) -> None:
    """Run a round. Accounts in `redo` are read again from their first post, over several rounds if needed."""
    with open_bot_state(this_round, NAME, settings.account, _TABLES) as state:
        bot = _GeoParsingBot(settings, state, this_round)
        bot.open_readers()
        bot.run(redo)


def settle(settings: GeoparsingConfig, this_round: Round) -> None:
    """Carry out the operator's verdicts on members' corrections, without the rest of a round."""
    with open_bot_state(this_round, NAME, settings.account, _TABLES) as state:
        bot = _GeoParsingBot(settings, state, this_round)
        bot.open_readers()
        bot.settle()


def withdraw(account: str, settings: GeoparsingConfig, this_round: Round) -> None:
    """Delete all replies to an account."""
    with open_bot_state(this_round, NAME, settings.account, _TABLES) as state:
        withdrawals = _GeoParsingBot(settings, state, this_round).withdrawals
        withdrawals.add(account)
        withdrawals.resume()


class _GeoParsingBot:
    def __init__(self, settings: GeoparsingConfig, state: BotState, this_round: Round) -> None:
        self._state = state
        self._platform = state.platform
        self._round = this_round
        self._watcher = state.platform.watcher(state.database)
        self._records = Records(state.database)
        self._outbox = Outbox(state, this_round, partial(_subject_of, self._watcher, self._records))
        self._geoparser = geoparser = open_geoparser(this_round.config.gazetteer)
        self._advice = DownloadAdvice(geoparser, this_round.config.gazetteer)
        self._threads = PassageThreads(state.database)
        self._superseded = SupersededPulses(state.database)
        self._followed = {followed.name: followed for followed in settings.follow}
        self._accounts = {followed.account for followed in settings.follow}
        self._starts = update_starts(state, self._accounts, from_now=settings.members)
        self._own_sources = {each.account for each in this_round.config.bots.sources_and_stories}
        self._has_members = settings.members
        self._members = Conversation(
            settings, state, this_round, self._outbox, self._watcher, geoparser, self._map_again
        )
        self.withdrawals = Withdrawals(state, self._members.delete_replies)
        self._readers: dict[str, PulseReader] = {}  # by name; only entries with valid settings

    def open_readers(self) -> None:
        """Prepare to geoparse. Deleting replies needs no engine, and must work whatever the accounts' settings."""
        for name, followed in self._followed.items():
            with self._round.catching_errors():
                engine = open_engine(self._geoparser, followed, self._round.config.gazetteer)
                self._readers[name] = PulseReader(
                    followed, self._round.config.bots.follow, engine, self._platform, self._threads
                )

    def run(self, redo: Collection[str]) -> None:
        for name in self._readers:
            if self._followed[name].account in redo:
                self._outbox.forget_refusals()
                self._cursor(name).rewind()
        changed = self._changed_corrections(redo)
        with self._round.catching_errors():
            self._outbox.catch_up()
            self._apply_changes()
        with self._round.catching_errors():
            self.withdrawals.resume()
        with self._round.catching_errors():
            self.settle()
        if self._has_members:  # people come before the sources' backlog
            with self._round.catching_errors():
                self._members.answer_new_posts()
        # Read a few pulses from each account in turn, so that a busy one does not use up the rate limit.
        turns = deque(map(self._read, self._state.least_recently_served(self._readers)))
        with progress("Finding places", "pulses") as bar:
            while turns:
                self._round.check_stop()
                turn = turns.popleft()
                try:
                    if (count := next(turn, None)) is not None:
                        bar.update(count)
                        turns.append(turn)
                except Postponed:
                    raise  # all accounts share the rate limit
                except PulsemapError as error:
                    self._round.errors.append(error)
        for name, corrections in changed.items():
            with self._round.catching_errors():
                self._apply_corrections(name, corrections)
        self._advice.show()

    def settle(self) -> None:
        verdicts = LeftVerdicts(self._round.config.data)
        for report, verdict in verdicts.all().items():
            self._outbox.catch_up()
            correction = self._records.correction(report)
            if correction and correction.state in (WAITS, verdict):
                self._members.settle(correction._replace(state=verdict))
            else:
                _log.warning(
                    "The correction in post %s was decided or withdrawn before your verdict.", report
                )
            verdicts.remove(report, verdict)

    def _changed_corrections(self, redo: Collection[str]) -> dict[str, ChangedCorrections]:
        """By followed entry, the changes that this round must carry into old replies."""
        changed = {
            name: ChangedCorrections(self._state.database, name, reader.decisions)
            for name, reader in self._readers.items()
        }
        if not self._round.config.is_local:
            self._warn_of_changed_settings(redo, changed)
        for name, corrections in changed.items():
            # On a server, edits wait for `pulsemap redo`. With no position, every pulse is read anyway.
            if not self._round.config.is_local or self._cursor(name).position is None:
                corrections.mark_done()
        return {name: corrections for name, corrections in changed.items() if corrections.due}

    def _apply_corrections(self, name: str, corrections: ChangedCorrections) -> None:
        """Answer again the pulses that changed corrections touch, and those that have them as context."""
        reader = self._readers[name]
        touched = TouchedPulses(corrections.due, reader.language_of)
        due: set[str] = set()
        for page in self._platform.read(PostFeed("account", reader.followed.account), None):
            self._round.check_stop()
            by_spelling, by_words = ([post.id for post in posts] for posts in touched.among(page.posts))
            due.update(by_words, by_spelling, self._threads.dependents_of(by_spelling))
        for ids in batches(sorted(due, key=int), self._platform.batch_size):
            self._round.check_stop()
            self._answer_again(name, parse_posts(list(self._platform.fetch(ids).values())))
        corrections.mark_done()

    def _warn_of_changed_settings(
        self, redo: Collection[str], changed: Mapping[str, ChangedCorrections]
    ) -> None:
        """Warn once that old replies may be out of date, since on a server they are redone only on request."""
        database = self._state.database
        for name, reader in self._readers.items():
            account, entry = self._followed[name].account, f"basis of @{name}"
            old = get_meta(database, entry)
            if account not in redo and old and (old != reader.basis or changed[name].due):
                advice = f"To apply that to its older pulses too: pulsemap redo {account}"
                _log.warning("The settings or places for @%s have changed. %s", name, advice)
            set_meta(database, entry, reader.basis)
        database.commit()

    def _cursor(self, name: str) -> Cursor:
        followed = self._followed[name]
        # Edits are free on the local platform. On a server they wait for `pulsemap redo`.
        basis = self._readers[name].basis if self._round.config.is_local else ""
        return self._state.cursor(f"@{name}", followed.since, followed.unlisted, basis)

    def _read(self, name: str) -> Iterator[int]:
        cursor = self._cursor(name)
        turn = self._platform.batch_size if self._round.config.is_local else _PULSES_PER_TURN
        for page in self._platform.read(PostFeed("account", self._followed[name].account), cursor.position):
            skipped: Counter[str] = Counter()
            for posts in batches(page.posts, turn):
                items = self._recent(self._readers[name].record_posts(posts), name, skipped)
                try:
                    self._reply_to(items, self._readers[name], skipped)
                except Postponed:
                    self._round.backlog.append(f"@{name}'s posts from {posts[0].created} on")
                    raise
                self._state.mark_served(name)
                yield len(posts)
            cursor.save(page.position)
            # Count skips only now, since an interrupted page is read again.
            self._round.tally.update({f"skipped ({reason})": count for reason, count in skipped.items()})
        self._state.mark_served(name)  # a quiet account costs calls too

    def _recent(self, items: list[PulsePost], name: str, skipped: Counter[str]) -> list[PulsePost]:
        """Drop the pulses that are older than `since`. Any replies that they already have stay as they are."""
        followed = self._followed[name]
        recent = [item for item in items if not is_too_old(item.post, followed)]
        skipped[f"posted before {followed.since}"] += len(items) - len(recent)
        due = [item for item in recent if not self._is_before_start(item, followed)]
        skipped["posted before the person was followed"] += len(recent) - len(due)
        return due

    def _is_before_start(self, item: PulsePost, followed: FollowedAccount) -> bool:
        is_person = not (item.post.by_bot or item.pulse.key or followed.account in self._own_sources)
        is_early = not followed.since and item.post.created < self._starts[followed.account]
        return is_person and is_early and not self._outbox.has_sent(item.post.id)

    def _reply_to(self, items: list[PulsePost], reader: PulseReader, skipped: Counter[str]) -> None:
        config = self._round.config
        self._outbox.catch_up()  # a rebuilt ledger must know the requests and corrections first
        items = [item for item in items if item.post.by_bot or not self._records.is_request(item.post.id)]
        replies: dict[str, list[Draft]] = {}
        allowed = []
        for item in items:
            replies[item.post.id] = []
            if reason := reason_to_skip(item.post, reader.followed, config):
                skipped[reason] += 1
            else:
                allowed.append(item)
        limit = self._platform.limit
        approved = ApprovedCorrections(self._records, MemberPlaceReader(self._geoparser))
        ledger = Ledger(self._state.database)
        map_url = None if config.is_local else config.map_url
        # Geoparsing the whole batch first is faster than taking turns with writing, which evicts the CPU's caches.
        found = list(reader.mentions(allowed, skipped))
        for item, mentions in zip(allowed, found, strict=True):
            if not item.pulse.event and reader.followed.engine == "pulsemap":
                self._advice.note(item.pulse.text, mentions, item.post.lang)
            places = approved.apply(places_of(mentions, item.pulse.text), item.post, item.pulse.key)
            if places or (item.pulse.event if mentions else reader.is_unplaced_event(item)):
                replies[item.post.id] = reply_drafts(item, places, limit, map_url, ledger)
            else:
                skipped["no place"] += 1
        answered = {post_id for post_id, drafts in replies.items() if drafts}
        replies |= {post_id: [] for post_id in self._superseded.record_and_find(items, answered)}
        self._watcher.watch([item.post for item in allowed])
        self._outbox.send([Message(*reply) for reply in replies.items()])
        if not self._round.config.is_local:  # a server may have refused a correction's reply
            answered = {post_id for post_id in answered if self._outbox.count_posts(post_id)}
            self._outbox.send(
                [Message(post_id, []) for post_id in self._superseded.record_and_find(items, answered)]
            )

    def _apply_changes(self) -> None:
        for changes in self._watcher.changes(everything=self._round.recheck_all):
            try:
                self._outbox.send([Message(post_id, []) for post_id in changes.deleted])
                self._members.apply_changes(changes)
                is_handled = True
                for author, posts in groupby(self._affected_by(changes), attrgetter("author")):
                    is_handled &= self._apply_edits(author, list(posts))
                if is_handled:
                    self._threads.forget(changes.deleted)
                    self._superseded.forget(changes.deleted)
                    self._watcher.mark_handled(changes)
            except Postponed as postponed:
                # Edits and deletions have separate rate limits, so the next batch may still get through.
                self._round.errors.append(postponed)
            finally:
                self._state.database.commit()
        self._state.database.commit()

    def _apply_edits(self, author: str, posts: list[Post]) -> bool:
        """Update the replies to edited posts. Return False if they must wait, because the settings are invalid."""
        account = self._configured_account(author)
        if account is None:
            # The account is no longer followed. Its replies stay, but must not quote retracted text.
            posts = [post for post in posts if not self._records.is_request(post.id)]
            retracted = [post for post in posts if post.edited or post.author_declines_bots]
            self._outbox.send([Message(post.id, []) for post in retracted])
            return True
        names = [name for name, followed in self._followed.items() if followed.account == account]
        items = parse_posts(posts)
        for name in self._readers.keys() & names:
            self._answer_again(name, items)
        return self._readers.keys() >= set(names)

    def _answer_again(self, name: str, items: list[PulsePost]) -> None:
        followed, reader = self._followed[name], self._readers[name]
        own = [each for each in filter(reader.handles, items) if not self._is_before_start(each, followed)]
        due = [
            each for each in own if not is_too_old(each.post, followed) or self._outbox.has_sent(each.post.id)
        ]
        reader.clear_cache()
        self._reply_to(due, reader, Counter())

    def _map_again(self, post: Post) -> None:
        """Apply a correction that was just approved."""
        if self._configured_account(post.author):
            if not self._apply_edits(post.author, [post]):
                raise PulsemapError(f"a correction waits until the settings for @{post.author} are valid")
        elif self._outbox.has_sent(post.id):  # the replies to an account stay when it is no longer followed
            followed = FollowedAccount.model_validate({"account": post.author, "unlisted": True})
            reader = PulseReader(followed, [], self._geoparser, self._platform, self._threads)
            self._reply_to(parse_posts([post]), reader, Counter())

    def _configured_account(self, author: str) -> str | None:
        if author in self._accounts:
            return author
        # Posts give an account of this server without its domain, which the config may have.
        longer = (account for account in self._accounts if account.partition("@")[0] == author)
        return next(
            (account for account in longer if self._platform.profile(account).account == author), None
        )

    def _affected_by(self, changes: Changes) -> list[Post]:
        """Return the edited posts, and the passages that had an edited or deleted post as context."""
        edited = [post.id for post in changes.edited]
        later = {*self._threads.dependents_of(edited), *self._threads.break_at(changes.deleted)}
        later.difference_update(edited, changes.deleted)
        return [
            *changes.edited,
            *(self._platform.fetch(sorted(later), skip_unreadable=True).values() if later else ()),
        ]


def _subject_of(watcher: Watcher, records: Records, post: Post) -> str | None:
    subject = records.recover(post) or (post.parent if is_geopulse(post.text) else None)
    if correction := correction_in(post):
        watcher.watch_unseen([correction.report, correction.pulse])
    if subject and post.parent:
        watcher.watch_unseen([post.parent])
    return subject
