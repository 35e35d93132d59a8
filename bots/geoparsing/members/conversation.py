"""Deciding what a member's post asks of GeoParsingBot, and following its edits."""

from collections.abc import Callable, Collection, Iterator
from datetime import timedelta
from itertools import count, pairwise, takewhile

from msgspec.structs import replace

from pulsemap.bots.geoparsing.members.answers import Answers
from pulsemap.bots.geoparsing.members.corrections import MemberCorrections, is_verdict
from pulsemap.bots.geoparsing.members.map_requests import MapRequests, date_of
from pulsemap.bots.geoparsing.members.objection import read_objection
from pulsemap.bots.geoparsing.members.places import MemberPlaceReader
from pulsemap.bots.geoparsing.members.records import (
    APPROVED,
    HELP,
    REJECTED,
    WAITS,
    WHICH_DOT,
    WHICH_PLACE,
    Correction,
    Records,
    correction_in,
    subject,
    tag_of,
)
from pulsemap.bots.geoparsing.members.wording import (
    is_question,
    mentions_a_bot,
    plain_words,
    says,
    starts_as_question,
)
from pulsemap.shared.config import GeoparsingConfig
from pulsemap.shared.geoparser import Geoparser
from pulsemap.shared.messaging.members import (
    MAP_TAG,
    QUERY_TAG,
    Inbox,
    Phrases,
    addressee,
    help_text,
    reason_to_ignore,
)
from pulsemap.shared.messaging.members.cap import MemberCap
from pulsemap.shared.messaging.platform import Changes, Post, PostFeed, Watcher
from pulsemap.shared.messaging.pulse import hashtags, is_geopulse, part_key, read_geopulse
from pulsemap.shared.messaging.round import Round
from pulsemap.shared.messaging.state import BotState, Message, Outbox
from pulsemap.shared.messaging.state.ledger import Ledger
from pulsemap.shared.text.fold import fold
from pulsemap.shared.text.timestamps import now

_ANSWERS = (HELP, WHICH_DOT, WAITS, APPROVED, REJECTED)
_TAG_FEED = PostFeed("tag", MAP_TAG)
_LATE_TAG_WINDOW = timedelta(days=30)  # how old a post may be when an edit adds the tag
_PATIENCE = timedelta(minutes=30)
_LONGEST_THREAD = 6  # posts that are looked at above a reply
_SENTENCE_WORDS = 6  # a mention this long tells of something, though it has no place or date


class Conversation:
    def __init__(
        self,
        settings: GeoparsingConfig,
        state: BotState,
        this_round: Round,
        outbox: Outbox,
        watcher: Watcher,
        geoparser: Geoparser,
        map_pulse_again: Callable[[Post], None],
    ) -> None:
        self._state = state
        self._platform = state.platform
        self._config = this_round.config
        self._outbox = outbox
        self._ledger = Ledger(state.database)
        self._map_pulse_again = map_pulse_again
        self._inbox = Inbox(state, this_round, settings.per_member)
        self._cap = MemberCap(state.database, settings.per_member)
        self._records = records = Records(state.database)
        self._places = places = MemberPlaceReader(geoparser)
        self._answers = answers = Answers(state.platform, outbox, watcher)
        self._requests = MapRequests(answers, records, places, self._config.map_url)
        self._corrections = MemberCorrections(
            answers, records, places, state.platform, settings.moderators, self._map_again
        )

    def answer_new_posts(self) -> None:
        for post, skipped in self._inbox.posts([_TAG_FEED, PostFeed("mentions", self._platform.account)]):
            if self._is_answered(post):
                self._cap.record(post)
            elif reason := self._reason_to_skip(post) or self._answer(post):
                skipped[f"skipped ({reason})"] += 1
            else:
                self._cap.record(post)
        if not self._config.is_local:  # the local platform reports every edit
            self._find_late_tags()
        self._state.database.commit()

    def settle(self, correction: Correction) -> None:
        """Take the operator's decision on a correction."""
        self._corrections.settle(correction)
        self._state.database.commit()

    def delete_replies(self, posts: Collection[str]) -> None:
        """Delete all that the bot has said to these posts. An approved correction stays in force."""
        self._outbox.catch_up()  # a rebuilt ledger must know the corrections first
        self._corrections.withdraw(set(posts))
        subjects = (each for post in posts for each in (post, *self._corrections.reviews_of(post)))
        answers = (subject(tag, post) for post in posts for tag in (WHICH_PLACE, *_ANSWERS))
        self._answers.send([Message(each, []) for each in (*subjects, *answers)])

    def apply_changes(self, changes: Changes) -> None:
        deleted = set(changes.deleted)
        self._corrections.withdraw(deleted)
        self._answers.send([Message(subject(tag, post), []) for post in deleted for tag in (HELP, WHICH_DOT)])
        for post_id in filter(self._records.is_request, deleted):
            self._requests.take_down(post_id)
        if declined := [post.id for post in changes.edited if post.author_declines_bots and not post.by_bot]:
            self.delete_replies(declined)
        for post in changes.edited:
            if post.author_declines_bots:
                continue
            if not self._records.is_request(post.id):
                self._take_late_tag(post)
            elif self._is_for_us(post) and self._asks_for_map(post, self._parent(post)) and _may_map(post):
                self._requests.map(post)
            elif post.edited:
                self._corrections.withdraw({post.id})
                self._requests.take_down(post.id)
                self._records.drop_request(post.id)

    def _is_answered(self, post: Post) -> bool:
        subjects = [subject(tag, post.id) for tag in _ANSWERS]
        return self._has_been_taken(post) or any(map(self._was_sent, subjects))

    def _has_been_taken(self, request: Post) -> bool:
        subjects = (request.id, subject(WHICH_PLACE, request.id))
        return any(map(self._was_sent, subjects)) and self._records.is_request(request.id)

    def _was_sent(self, reply: str) -> bool:
        """A reply that `pulsemap remove` or a correction has deleted counts too."""
        return self._outbox.has_sent(reply) or self._ledger[reply].deletions > 0

    def _is_for_us(self, post: Post) -> bool:
        return addressee(post.text, self._config) == "geoparsing"

    def _reason_to_skip(self, post: Post) -> str | None:
        if reason := reason_to_ignore(post):
            return reason
        if not self._is_for_us(post):
            return "for another bot"
        is_exempt = is_verdict(post) and self._corrections.is_moderator(post.author)
        return None if is_exempt else self._inbox.reason_to_skip_new(post)

    def _answer(self, post: Post) -> str | None:
        """Answer a new post, or return why it needs no answer."""
        is_tagged = _has_tag(post, MAP_TAG)
        parent = None if is_tagged else self._parent(post)
        if not is_tagged:
            if post.parent and not parent:  # it may be "Paris, Texas", meant for a question that is gone
                return "it answers a post that is gone"
            if parent and self._continue_thread(post, parent):
                return None
        if self._asks_for_map(post, parent):
            if _may_map(post):
                self._requests.map(post)
            else:
                self._answers.say(HELP, post, Phrases(post.lang)("mapping.not_public"))
        elif parent and self._is_bystander(post, parent):
            return "members talking to each other"
        else:
            self._help(post, parent)
        return None

    def _continue_thread(self, post: Post, parent: Post) -> bool:
        """Take a reply as a verdict, an answer or an objection. Return False if it is none of these."""
        if correction := self._correction_under_review(post, parent):
            self._corrections.decide(correction, post)
            return True
        thread = [parent, *self._above(parent, post.author)]
        for asked, request in pairwise(thread):
            if self._own_tag(asked) == WHICH_PLACE and request.author == post.author:
                choice = self._records.choice(request.id)
                if self._records.is_request(request.id) and (not choice or choice.answer == post.id):
                    self._requests.settle(request, post)
                    return True
                return self._object(post, post, request)
        for geopulse in filter(self._is_own_geopulse, thread):
            # After "which dot?", the member need not repeat what they said.
            said = [each.text for each in thread[1:2] if self._own_tag(parent) == WHICH_DOT]
            whole = replace(post, text="\n".join([*said, post.text]))
            pulse = self._parent(geopulse)
            return pulse is not None and self._object(post, whole, pulse)
        return says("wrong", post.text) and self._object(post, post, parent)

    def _object(self, post: Post, said: Post, pulse: Post) -> bool:
        ids = (self._outbox.first_post(part_key(pulse.id, part)) for part in count())
        replies = self._platform.fetch([str(each) for each in takewhile(bool, ids)])
        geopulses = filter(None, (read_geopulse(replies[each].text) for each in sorted(replies)))
        dots = [place for geopulse in geopulses for place in geopulse.places]
        objection = read_objection(said, dots, self._places, Phrases(post.lang).lang) if dots else None
        if objection:
            self._corrections.propose(post, objection, pulse, dots)
        return objection is not None

    def _correction_under_review(self, post: Post, parent: Post) -> Correction | None:
        """A moderator may reply to the objection, to what the bot said of it, or to a geopulse with just one."""
        if not self._corrections.is_moderator(post.author):
            return None
        if parent.author == self._platform.account and (named := correction_in(parent)):
            return self._records.correction(named.report)
        if not is_verdict(post):
            return None
        if self._own_tag(parent) == HELP and (unclear := self._parent(parent)):
            above = self._parent(unclear)
            return self._correction_under_review(post, above) if above else None
        if self._is_own_geopulse(parent):
            for state in (WAITS, APPROVED):  # an approved one may have been cut short
                if of_pulse := [
                    each for each in self._records.corrections(state) if each.pulse == parent.parent
                ]:
                    return of_pulse[-1] if len(of_pulse) == 1 or state == APPROVED else None
        return self._records.correction(parent.id)

    def _asks_for_map(self, post: Post, parent: Post | None) -> bool:
        if _has_tag(post, QUERY_TAG):
            return False
        if _has_tag(post, MAP_TAG):  # a question to other members may well carry the tag
            return not (starts_as_question(post.text) and mentions_a_bot(post.text, self._config))
        if says("map", post.text) and not starts_as_question(post.text):
            return True
        # A reply inherits its parent's mentions, so there a mention alone shows no wish to be mapped.
        if is_question(post.text) or (parent and (self._is_own(parent) or self._is_for_us(parent))):
            return False
        if says("remove", post.text):
            return False
        is_sentence = len(plain_words(post.text).split()) >= _SENTENCE_WORDS
        return self._tells_of_something(post) or (is_sentence and not says("wrong", post.text))

    def _tells_of_something(self, post: Post) -> bool:
        return any(self._places.in_post(post)) or date_of(post) is not None

    def _is_bystander(self, post: Post, parent: Post) -> bool:
        is_to_parent = post.text.lower().startswith(f"@{parent.author.partition('@')[0]}")
        return is_to_parent and not self._is_own(parent) and self._is_for_us(parent)

    def _help(self, post: Post, parent: Post | None) -> None:
        phrases = Phrases(post.lang)
        if parent and self._own_tag(parent) == WAITS and is_verdict(post):
            words = phrases("fix.only_moderators")
        elif says("remove", post.text):
            words = phrases("mapping.how_to_remove")
        elif says("wrong", post.text) and says("date", post.text):
            words = phrases("fix.only_places")
        elif not parent and not starts_as_question(post.text) and self._tells_of_something(post):
            words = phrases("mapping.question", tag=f"#{MAP_TAG}")
        else:
            words = f"{help_text(self._config, phrases)}\n• {phrases('fix.help')}"
        self._answers.say(HELP, post, words)

    def _find_late_tags(self) -> None:
        """A post that gets the tag by an edit enters the timeline at its old place, so recent pages are reread."""
        cursor = self._state.cursor(f"{_TAG_FEED} in edits")
        for page in self._platform.read(_TAG_FEED, cursor.position):
            for post in page.posts:
                self._take_late_tag(post)
            if page.posts and page.posts[-1].created < now(minus=_LATE_TAG_WINDOW):
                cursor.save(page.position)

    def _take_late_tag(self, post: Post) -> None:
        if not post.edited or post.visibility != "public" or not _has_tag(post, MAP_TAG):
            return
        as_new = replace(post, created=post.edited)
        if self._has_been_taken(post) or self._reason_to_skip(as_new):
            return
        if self._asks_for_map(post, None):
            self._cap.record(as_new)
            self._requests.map(post)

    def _map_again(self, post: Post) -> None:
        if self._records.is_request(post.id):
            self.apply_changes(Changes([post], []))
        else:
            self._map_pulse_again(post)

    def _parent(self, post: Post) -> Post | None:
        if not post.parent:
            return None
        # A parent that the server keeps failing on must not hold up all other members for long.
        gives_up = post.created < now(minus=_PATIENCE)
        return self._platform.fetch([post.parent], skip_unreadable=gives_up).get(post.parent)

    def _above(self, post: Post, member: str) -> Iterator[Post]:
        """Yield the posts above one, as long as the thread is between the bot and this member."""
        for _ in range(_LONGEST_THREAD):
            is_between = self._is_own(post) or post.author == member
            if not is_between or self._is_own_geopulse(post) or not (parent := self._parent(post)):
                return
            yield (post := parent)

    def _is_own(self, post: Post) -> bool:
        return post.author == self._platform.account

    def _is_own_geopulse(self, post: Post) -> bool:
        return self._is_own(post) and is_geopulse(post.text)

    def _own_tag(self, post: Post) -> str | None:
        return tag_of(post) if self._is_own(post) else None


def _has_tag(post: Post, tag: str) -> bool:
    return tag in map(fold, hashtags(post.text))


def _may_map(post: Post) -> bool:
    """An unlisted post is meant to stay out of sight, unless its author says otherwise in so many words."""
    is_asked = _has_tag(post, MAP_TAG) or says("map", post.text)
    return post.visibility == "public" or (post.visibility == "unlisted" and is_asked)
