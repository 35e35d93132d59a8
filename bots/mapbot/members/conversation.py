"""Answering the members who mention MapBot."""

from functools import cached_property

from msgspec.structs import replace

from pulsemap.bots.mapbot.members.dot_index import DotIndex, Scope, Selection
from pulsemap.bots.mapbot.members.place_finder import AskedPlaceFinder
from pulsemap.bots.mapbot.members.quotation import version_of
from pulsemap.bots.mapbot.members.records import Follow, MemberRecords
from pulsemap.bots.mapbot.members.reports import PlaceReports
from pulsemap.bots.mapbot.members.request import Request, read_request
from pulsemap.bots.mapbot.members.wording import Wording
from pulsemap.shared.config import MapBotConfig
from pulsemap.shared.messaging.members import Inbox, addressee, blank_reply, help_text, reason_to_ignore
from pulsemap.shared.messaging.platform import Draft, Post, PostFeed
from pulsemap.shared.messaging.round import Round
from pulsemap.shared.messaging.state import BotState, Message, Outbox

_MOST_FOLLOWS = 10


def delete_answers(outbox: Outbox, records: MemberRecords, questions: list[str]) -> None:
    outbox.send([Message(each, []) for each in questions])
    for each in questions:
        records.set_quoted(each, None)
        records.set_question(each, None)


class Conversation:
    def __init__(
        self,
        settings: MapBotConfig,
        state: BotState,
        this_round: Round,
        outbox: Outbox,
        index: DotIndex,
        records: MemberRecords,
        reports: PlaceReports,
    ) -> None:
        self._settings = settings
        self._state = state
        self._config = this_round.config
        self._inbox = Inbox(state, this_round, settings.per_member)
        self._watcher = state.platform.watcher(state.database)
        self._outbox = outbox
        self._index = index
        self._records = records
        self._reports = reports

    def follow_changes(self) -> None:
        """Answer an edited post anew, and delete the answer to one that is gone."""
        self._watcher.watch_unseen(self._records.questions())  # the map's store may have reset the watcher
        self._state.database.commit()
        versions = self._records.questions(only_changed=True)
        posts = self._state.platform.fetch(versions) if versions else {}
        for post_id, version in versions.items():
            post = posts.get(post_id)
            if not post or self._reason_to_ignore(post):
                delete_answers(self._outbox, self._records, [post_id])
                continue
            if version_of(post) != version:
                request = read_request(post, self._finder)
                self._outbox.send(
                    [Message(post_id, [self._carry_out(post, request, post.edited or post.created)])]
                )
            self._records.set_question(post_id, version_of(post))

    def read_mentions(self) -> None:
        for post, skipped in self._inbox.posts([PostFeed("mentions", self._settings.account)]):
            if addressee(post.text, self._config) != "mapbot":
                continue
            if self._outbox.has_sent(post.id) or self._records.is_retracted(post.id):
                self._inbox.count(post)
                if post.created > self._records.read_until:  # the records are from a backup
                    self._record(post, read_request(post, self._finder), post.created)
                    self._records.set_question(post.id, version_of(post))
            elif reason := self._reason_to_ignore(post) or self._inbox.reason_to_skip_new(post):
                skipped[f"skipped ({reason})"] += 1
                # A member can always stop, even when no answer is due.
                if (
                    self._records.follows(post.author)
                    and (request := read_request(post, self._finder)).intent == "stop"
                ):
                    self._record(post, request, post.created)
            elif (request := read_request(post, self._finder)).intent == "thanks" and post.parent:
                skipped["skipped (only thanks)"] += 1
            else:
                self._inbox.count(post)
                reply = self._carry_out(post, request, post.created)
                self._records.set_question(post.id, version_of(post))
                self._watcher.watch([post])
                self._outbox.send([Message(post.id, [reply])])

    @cached_property
    def _finder(self) -> AskedPlaceFinder:
        return AskedPlaceFinder(self._index.gazetteer(), self._index)

    def _reason_to_ignore(self, post: Post) -> str | None:
        if post.author in self._settings.ignore:
            return "ignored account"
        return (
            reason_to_ignore(post) if addressee(post.text, self._config) == "mapbot" else "not for this bot"
        )

    def _record(self, post: Post, request: Request, time: str) -> None:
        """Apply a `follow` or a `stop`. Doing so twice changes nothing."""
        records, member, scope = self._records, post.author, request.scope
        if request.intent == "stop":
            records.stop(member, time, scope)
        elif request.intent == "follow" and scope and self._has_room(member, scope):
            records.follow(member, Follow(scope, request.lang, time))
        records.mark_read(post.created)

    def _has_room(self, member: str, scope: Scope) -> bool:
        return len(self._records.follows(member)) < _MOST_FOLLOWS or self._records.is_following(member, scope)

    def _carry_out(self, post: Post, request: Request, time: str) -> Draft:
        self._record(post, request, time)
        wording, blank = (
            Wording(post.author, request.lang, self._settings.url),
            blank_reply(post, request.lang),
        )
        if request.intent == "ask" and request.scope:
            selection = Selection(request.scope, *request.period)
            if (findings := self._index.find(selection)).posts:
                return self._reports.draft(post.id, selection, findings, wording, blank)
            paragraphs = self._nothing_found(selection, wording)
        else:
            paragraphs = self._confirmation(post.author, request, wording)
        self._records.set_quoted(post.id, None)
        return replace(blank, text=wording.post(*paragraphs))

    def _nothing_found(self, selection: Selection, wording: Wording) -> list[str]:
        """Tell what there is in other years, or else how to hear of the first post."""
        nothing = wording.count(selection, self._index.find(selection))
        always = Selection(selection.scope)
        if (findings := self._index.find(always)).posts:
            return [f"{nothing} {wording.count(always, findings)}", wording.link(always, findings)]
        return [nothing, wording.link(always, findings)]

    def _confirmation(self, member: str, request: Request, wording: Wording) -> list[str]:
        say, scope = wording.say, request.scope
        if request.intent == "stop":
            left = "; ".join(wording.where(each.scope) for each in self._records.follows(member)[:3])
            return [say("follow.still", left) if left else say("follow.stopped")]
        if scope and self._records.is_following(member, scope):
            return [say("follow.started", wording.where(scope))]
        if scope:
            return [say("follow.too_many", _MOST_FOLLOWS)]
        is_unknown = request.intent in ("ask", "follow")
        return [say("place.unknown") if is_unknown else "", help_text(self._config, say)]
