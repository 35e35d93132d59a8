"""Mapping a post that a member asked to have mapped. Of the member's text, the replies quote only place names."""

from functools import partial

from msgspec.structs import replace

from pulsemap.bots.geoparsing.members.answers import Answers
from pulsemap.bots.geoparsing.members.approved import ApprovedCorrections
from pulsemap.bots.geoparsing.members.places import Doubt, MemberPlaceReader, one_per_spot
from pulsemap.bots.geoparsing.members.records import HELP, WHICH_PLACE, Choice, Records, subject
from pulsemap.bots.geoparsing.members.told_date import told_date
from pulsemap.shared.messaging.map_links import map_link
from pulsemap.shared.messaging.members import Phrases, own_words
from pulsemap.shared.messaging.platform import Draft, Post
from pulsemap.shared.messaging.pulse import Pulse, PulsePlace, read_pulse, write_geopulse
from pulsemap.shared.messaging.pulse.escape import escape_name
from pulsemap.shared.messaging.state import Message
from pulsemap.shared.messaging.state.outbox import fill_draft
from pulsemap.shared.text.dates_in_words import date_in_words
from pulsemap.shared.text.fold import fold
from pulsemap.shared.text.length import LengthLimit
from pulsemap.shared.text.marks import move_marks


def date_of(post: Post) -> str | None:
    return read_pulse(post.text).date or told_date(own_words(post.text), post.created)


class MapRequests:
    def __init__(
        self, answers: Answers, records: Records, places: MemberPlaceReader, map_url: str | None
    ) -> None:
        self._answers = answers
        self._records = records
        self._places = places
        self._map_url = map_url

    def map(self, post: Post) -> None:
        """Make the bot's replies to the post what they should be: a geopulse, a question, or both once settled."""
        self._records.put_request(post.id)
        date, approved = date_of(post), ApprovedCorrections(self._records, self._places)
        sure, doubt = self._places.in_post(post, date)
        choice = self._records.choice(post.id)
        if choice and ((sure and not doubt) or _is_outdated(choice, doubt, post)):
            choice = None
        messages = [Message(subject(HELP, post.id), [])]
        if choice or approved.of(post) or (sure and not doubt):
            if choice:
                chosen = replace(choice.place, mentions=doubt.mentions if doubt else ())
                sure = one_per_spot([self._places.identified(chosen, post.lang), *sure])
            places = [_in_pulse(place, post) for place in approved.apply(sure, post)]
            messages.append(Message(post.id, [self._geopulse(post, places, date, choice)] if places else []))
            if not choice:
                messages.append(Message(subject(WHICH_PLACE, post.id), []))
        else:
            question = self._answers.message(WHICH_PLACE, post, self._question(doubt, Phrases(post.lang)))
            messages += [Message(post.id, []), question]
        self._answers.send(messages, watching=post)

    def settle(self, post: Post, answer: Post) -> None:
        """Take the member's answer to the question about their post."""
        phrases = Phrases(answer.lang)
        _, doubt = self._places.in_post(post, date_of(post))
        meanings = self._places.in_answer(answer, doubt, phrases.lang)
        if len(meanings) == 1:
            self._records.put_request(post.id, Choice(answer.id, meanings[0]))
            self.map(post)
        else:
            self._answers.say(HELP, answer, phrases("mapping.not_known"))

    def take_down(self, post_id: str) -> None:
        """Delete the replies. The request is remembered, since a post that a block hides may come back."""
        self._answers.send([Message(post_id, []), Message(subject(WHICH_PLACE, post_id), [])])

    def _question(self, doubt: Doubt | None, phrases: Phrases) -> str:
        if not doubt:
            return phrases("mapping.no_place")
        choices = (self._places.describe(place, phrases.lang) for place in doubt.choices)
        return "\n".join([phrases("mapping.which"), *(f"{n}) {each}" for n, each in enumerate(choices, 1))])

    def _geopulse(
        self, post: Post, places: list[PulsePlace], date: str | None, choice: Choice | None
    ) -> Draft:
        phrases = Phrases(post.lang)
        facts = Pulse("", date=date, entities=(choice.tag,) if choice else ())
        write = partial(self._write, post, places, facts, phrases)
        return fill_draft(write, self._answers.limit, Draft("", phrases.lang, post.visibility, "", post.id))

    def _write(
        self, post: Post, places: list[PulsePlace], facts: Pulse, phrases: Phrases, limit: LengthLimit
    ) -> str:
        """Fit as many places as possible. Their areas, their notes and then their names in words are given up first."""
        date = date_in_words(facts.date or post.created[:10], phrases.lang)
        link = [phrases("on_the_map", map_link(self._map_url, dot=places[0]))] if self._map_url else []
        described = [self._places.describe(place, phrases.lang) for place in places]
        bare = [escape_name(place.name) for place in places]
        original = read_pulse(post.text).text
        without_notes = [PulsePlace(place.name, place.lon, place.lat, place.scale) for place in places]
        tries = [
            (places, described, [phrases("mapping.if_wrong")]),
            (places, bare, []),
            (without_notes, bare, []),
        ]
        tries += [(without_notes[:count], [*bare[:2], "…"], []) for count in range(len(places), 0, -1)]
        for kept, names, advice in tries:
            words = [f"@{post.author} " + phrases("mapping.mapped", places=", ".join(names), date=date)]
            text = "\n".join([*words, *link, *advice, "", write_geopulse(facts, kept, limit, original)])
            if limit.fits(text):
                break
        return text


def _in_pulse(place: PulsePlace, post: Post) -> PulsePlace:
    """Move the place's mentions from the post's text to that of its pulse, which has no joiners or closing line."""
    text = read_pulse(post.text).text
    if post.text.startswith(text):
        return place
    moved = move_marks([(*span, None) for span in place.mentions], post.text, text)
    return replace(place, mentions=tuple((start, end) for start, end, _ in moved))


def _is_outdated(choice: Choice, doubt: Doubt | None, post: Post) -> bool:
    """Whether an edit has brought in another doubtful name than the one that the member settled."""
    if not doubt or not post.edited:
        return False
    return fold(choice.place.name) not in map(fold, [doubt.name, *(each.name for each in doubt.choices)])
