"""One round of QueryBot: read members' questions, and reply with counts by year and a quotation."""

from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import replace

from pulsemap.bots.query.parse_question import TAG, is_plain_term, parse_question
from pulsemap.bots.query.removals import QUOTED_SCHEMA, REMOVALS_SCHEMA, RemovedSources
from pulsemap.bots.query.replies import ReplyWriter, is_reply
from pulsemap.bots.query.search.index import IndexedInputs, is_temporary, open_index
from pulsemap.bots.query.search.question import Question
from pulsemap.bots.query.summary import summarise
from pulsemap.maps import SiteOptions, with_site_limits
from pulsemap.shared.config.query import QueryConfig
from pulsemap.shared.messaging.members import Inbox, addressee, blank_reply, reason_to_ignore
from pulsemap.shared.messaging.platform import Draft, Post, PostFeed, Postponed, Watcher
from pulsemap.shared.messaging.round import Round
from pulsemap.shared.messaging.state import BotState, BotTables, Message, Outbox, open_bot_state
from pulsemap.shared.messaging.state.bot_state import MOVE_REMOVED
from pulsemap.shared.messaging.state.outbox import fill_draft
from pulsemap.shared.messaging.state.withdrawals import Withdrawals
from pulsemap.shared.runtime.errors import Failure, PulsemapError

NAME = "query"
_TABLES = BotTables(QUOTED_SCHEMA, MOVE_REMOVED, REMOVALS_SCHEMA)


def run(settings: QueryConfig, this_round: Round) -> None:
    with open_bot_state(this_round, NAME, settings.account, _TABLES) as state, ExitStack() as exit_stack:
        _QueryBot(settings, state, this_round, exit_stack).run()


def set_removed(origins: list[str], settings: QueryConfig, this_round: Round, *, removed: bool) -> None:
    """Mark files, folders or URLs as removed, or restore them. The next round deletes replies that quote them."""
    with open_bot_state(this_round, NAME, settings.account, _TABLES) as state:
        RemovedSources(state.database).set_removed(origins, removed=removed)


def withdraw(member: str, settings: QueryConfig, this_round: Round) -> None:
    """Delete all replies to a member."""
    with open_bot_state(this_round, NAME, settings.account, _TABLES) as state, ExitStack() as exit_stack:
        withdrawals = _QueryBot(settings, state, this_round, exit_stack).withdrawals
        withdrawals.add(member)
        withdrawals.resume()


class _QueryBot:
    def __init__(
        self, settings: QueryConfig, state: BotState, this_round: Round, exit_stack: ExitStack
    ) -> None:
        self._settings = settings
        self._state = state
        self._round = this_round
        self._exit_stack = exit_stack
        self._watcher = state.platform.watcher(state.database)
        self._outbox = Outbox(state, this_round, partial(_answered_question_id, self._watcher))
        self._inbox = Inbox(
            state, this_round, settings.per_member, settings.max_age, remote_members=settings.remote_members
        )
        self._removals = RemovedSources(state.database)
        self.withdrawals = Withdrawals(state, self._delete_replies)

    def run(self) -> None:
        self._outbox.catch_up()
        try:
            # These come first, since deleting a reply needs no index.
            self._delete_replies(self._removals.questions_to_retract())
            self.withdrawals.resume()
            self._follow_changes()
        except Postponed as postponed:
            self._round.errors.append(postponed)  # posting has a separate rate limit
        self._read_questions(self._index)

    @cached_property
    def _index(self) -> IndexedInputs:
        """The index of the inputs. Every round updates it, so that no question has to wait for indexing."""
        settings, unreachable = self._settings, []

        def report(failure: Failure) -> None:
            self._round.report(failure)
            if failure.where in settings.input and (is_temporary(failure) or Path(failure.where).is_dir()):
                unreachable.append(failure.where)

        index = self._exit_stack.enter_context(open_index(settings.input))
        index.update(report, settings.reading_options(settings.lang), (), self._round.check_stop)
        if unreachable or index.is_empty:  # the counts would be wrong
            raise PulsemapError(f"questions wait until {(unreachable or settings.input)[0]} can be read")
        return index

    def _read_questions(self, index: IndexedInputs) -> None:
        feeds = (PostFeed("tag", TAG), PostFeed("mentions", self._settings.account))
        for post in self._inbox.new_requests(feeds, self._outbox.has_sent, self._reason_to_ignore):
            self._answer(post, index)

    def _answer(self, question: Post, index: IndexedInputs) -> None:
        reply = self._reply_to(question, index)
        self._watcher.watch([question])
        try:
            self._outbox.send([Message(question.id, [reply])])
        except Postponed:
            self._round.backlog.append(f"the questions from {question.created} on")
            raise

    def _delete_replies(self, questions: list[str]) -> None:
        self._outbox.send([Message(question, []) for question in questions])
        for question in questions:
            self._removals.record_quotation(question, None)

    def _follow_changes(self) -> None:
        for changes in self._watcher.changes(everything=self._round.recheck_all):
            edited = [post for post in changes.edited if self._outbox.has_sent(post.id)]
            withdrawn = [post.id for post in edited if self._reason_to_ignore(post)]
            self._outbox.send([Message(post_id, []) for post_id in (*changes.deleted, *withdrawn)])
            for post in edited:
                if post.id not in withdrawn:
                    self._outbox.send([Message(post.id, [self._reply_to(post, self._index)])])
            self._watcher.mark_handled(changes)
            self._state.database.commit()
        self._state.database.commit()

    def _reason_to_ignore(self, post: Post) -> str | None:
        """Return why a post must have no reply, or None. This also applies to a question that is edited later."""
        is_for_this_bot = addressee(post.text, self._round.config) == NAME
        return reason_to_ignore(post) if post.by_bot or is_for_this_bot else "no question"

    def _reply_to(self, question: Post, index: IndexedInputs) -> Draft:
        settings, bots = self._settings, self._round.config.bots
        term = parse_question(question.text)
        summary = summarise(Question((term,), settings.match), index, self._removals.allows) if term else None
        passage = summary.quotation if summary else None
        self._removals.record_quotation(question.id, passage.source.file if passage else None)
        map_url = settings.url or (bots.mapbot.url if bots.mapbot else None)
        quotes = settings.quotations
        if quotes is None:  # a reply must not reveal text that the site withholds
            quotes = with_site_limits(bots.mapapp or SiteOptions(), self._round.config.site).text == "full"
        writer = ReplyWriter(question.author, question.lang, map_url, settings.link, quotes=quotes)
        blank = blank_reply(question, writer.lang)
        if summary is None or not (summary.occurrences or is_plain_term(question.text, summary.term)):
            return replace(blank, text=writer.help(self._round.config))
        return fill_draft(partial(writer.write, summary), self._state.platform.limit, blank)


def _answered_question_id(watcher: Watcher, post: Post) -> str | None:
    if not post.parent or not is_reply(post.text):
        return None
    watcher.watch_unseen([post.parent])
    return post.parent
