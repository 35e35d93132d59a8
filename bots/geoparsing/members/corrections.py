"""A correction's way from a member's objection to a moderator's decision."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pulsemap.bots.geoparsing.members.answers import Answers
from pulsemap.bots.geoparsing.members.approved import lasting_key
from pulsemap.bots.geoparsing.members.objection import Objection
from pulsemap.bots.geoparsing.members.places import MemberPlaceReader
from pulsemap.bots.geoparsing.members.records import (
    APPROVED,
    HELP,
    REJECTED,
    REVIEW,
    WAITS,
    WHICH_DOT,
    Correction,
    Records,
    subject,
)
from pulsemap.bots.geoparsing.members.wording import says_only
from pulsemap.shared.messaging.members import Phrases
from pulsemap.shared.messaging.platform import Platform, Post, UnknownAccount
from pulsemap.shared.messaging.pulse import PulsePlace, read_pulse
from pulsemap.shared.messaging.pulse.escape import escape_link, escape_name
from pulsemap.shared.messaging.state import Message


def is_verdict(post: Post) -> bool:
    return says_only("approve", post.text) or says_only("reject", post.text)


class MemberCorrections:
    """Each step's last post answers the post that caused it, so that an interrupted step is taken again."""

    def __init__(
        self,
        answers: Answers,
        records: Records,
        places: MemberPlaceReader,
        platform: Platform,
        moderators: Sequence[str],
        map_again: Callable[[Post], None],
    ) -> None:
        self._answers = answers
        self._records = records
        self._places = places
        self._platform = platform
        self._moderators = moderators
        self._map_again = map_again

    def is_moderator(self, author: str) -> bool:
        # Posts give an account of this server without its domain, which the config may have.
        return author in self._moderators or any(
            name.partition("@")[0] == author and self._account_of(name) == author for name in self._moderators
        )

    def _account_of(self, moderator: str) -> str | None:
        try:
            return self._platform.profile(moderator).account
        except UnknownAccount:  # a namesake's post must not hold up everyone else's
            return None

    def propose(self, report: Post, objection: Objection, pulse: Post, dots: Sequence[PulsePlace]) -> None:
        phrases = Phrases(report.lang)
        if not objection.wrong:
            self._answers.say(WHICH_DOT, report, phrases("fix.which_dot", place=escape_name(dots[0].name)))
            return
        key = lasting_key(pulse, read_pulse(pulse.text).key)
        new = Correction(report.id, pulse.id, key, objection.wrong, objection.right, WAITS, report.url)
        self._records.put_correction(new)
        correction = self._records.correction(report.id) or new
        change = self._in_words(correction, phrases)
        review = phrases("fix.review", member=escape_name(f"@{report.author}"), change=change)
        review += f"\n{escape_link(pulse.url)}" if pulse.url else ""
        reviews = [
            self._answers.message(REVIEW, report, review, correction, moderator=moderator)
            for moderator in {name.partition("@")[0]: name for name in self._moderators}.values()
            if moderator != report.author
        ]
        self._answers.send(reviews, watching=pulse)
        self._answers.say(WAITS, report, phrases("fix.waits", change=change), correction)

    def decide(self, correction: Correction, verdict: Post) -> None:
        """Take a moderator's reply about a correction."""
        if not is_verdict(verdict):
            self._answers.say(HELP, verdict, Phrases(verdict.lang)("fix.how_to_decide"))
            return
        state = APPROVED if says_only("approve", verdict.text) else REJECTED
        if correction.state not in (WAITS, state):
            self._answers.say(HELP, verdict, Phrases(verdict.lang)("fix.decided"))
            return
        correction = correction._replace(state=state)
        report = self.settle(correction, verdict.author)
        # The answer spells out what the member proposed, so it is as private as the objection.
        is_open = report and report.visibility in ("public", "unlisted")
        self._tell(verdict if is_open else replace(verdict, visibility="direct"), correction)

    def settle(self, correction: Correction, moderator: str | None = None) -> Post | None:
        """Record a decided correction, tell the member and apply it. Return the member's objection."""
        self._records.put_correction(correction)
        posts = self._platform.fetch([correction.report, correction.pulse])
        report = posts.get(correction.report)
        # The member is told first, since that post is the record from which a lost ledger learns the decision.
        if report and report.author != moderator and not report.author_declines_bots:
            self._tell(report, correction)
        if correction.state == APPROVED and correction.pulse in posts:
            self._map_again(posts[correction.pulse])
        return report

    def withdraw(self, gone: set[str]) -> None:
        """Drop the waiting corrections whose objection or pulse is gone."""
        for correction in self._records.corrections(WAITS):
            if correction.report in gone or correction.pulse in gone:
                subjects = [*self.reviews_of(correction.report), subject(WAITS, correction.report)]
                self._answers.send([Message(each, []) for each in subjects])
                self._records.drop_waiting(correction.report)

    def reviews_of(self, report: str) -> list[str]:
        """Return the subjects of the messages that ask the moderators about an objection."""
        return sorted({subject(REVIEW, report, name) for name in self._moderators})

    def _tell(self, post: Post, correction: Correction) -> None:
        if not self._answers.has_sent(subject(correction.state, post.id)):
            phrases = Phrases(post.lang)
            key = "fix.approved" if correction.state == APPROVED else "fix.rejected"
            words = phrases(key, change=self._in_words(correction, phrases))
            self._answers.say(correction.state, post, words, correction)

    def _in_words(self, correction: Correction, phrases: Phrases) -> str:
        wrong = self._places.describe(correction.wrong, phrases.lang)
        if not correction.right:
            return phrases("fix.remove", wrong=wrong)
        return phrases("fix.move", wrong=wrong, right=self._places.describe(correction.right, phrases.lang))
