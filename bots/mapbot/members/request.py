"""Understanding a member's post: a question about a place, `follow`, `stop`, or none of them."""

import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex

from pulsemap.bots.mapbot.members.dot_index import Scope
from pulsemap.bots.mapbot.members.period import Period, read_period
from pulsemap.bots.mapbot.members.place_finder import AskedPlaceFinder, WeightedScope
from pulsemap.shared.geoparser.areas import read_radius
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.messaging.members import Phrases, own_words
from pulsemap.shared.messaging.members.vocabulary import corrected, language_of, roles_of
from pulsemap.shared.messaging.platform import Post
from pulsemap.shared.text.fold import fold
from pulsemap.shared.text.language import MAIN_LANGUAGES

Intent = Literal["ask", "follow", "stop", "thanks", "help"]

_WORD = regex.compile(
    r"\d{4}-[01]\d(?:-\d\d)?(?!\d)|\d\d?[./]\d\d?[./]\d{4}|\d+[a-z]{0,3}\b|\d+|[\p{L}\p{M}]+"
)
_RADIUS = regex.compile(r"\b([1-9]\d{0,2}) ?(km|mi)(?:les?)?\b", regex.IGNORECASE)
_MOST_WORDS = 40
_LONGEST_NAME = 6  # words
_MOST_SLIPS_TRIED = 4
_TOWN, _CITY = 10_000, 50_000  # people
_KNOWN_WORD = 3.5  # Zipf frequency, above which a word is no typing slip


class Request(NamedTuple):
    intent: Intent
    lang: str
    scope: Scope | None = None  # None if the place is missing or unknown
    period: Period = Period()


def read_request(post: Post, finder: AskedPlaceFinder) -> Request:
    text = unicodedata.normalize("NFKC", own_words(post.text))
    radius = _RADIUS.search(text)
    words = _Words(_RADIUS.sub(" ", text), post.lang, finder)
    intent = words.intent()
    if intent in ("help", "thanks"):
        return Request(intent, words.lang)
    scope = words.place(is_command=intent != "ask")
    if scope and radius and not scope.area:
        scope = scope._replace(radius_km=round(read_radius(radius[1] + radius[2])))
    if not scope and intent == "ask" and not (words.is_question and words.has("near")):
        intent = "help"
    if not scope and intent == "stop" and words.ends_in_name():
        intent = "ask"  # which says that the place is unknown, where `stop` would end every follow
    return Request(intent, words.lang, scope, words.period)


class _Words:
    def __init__(self, text: str, declared: str | None, finder: AskedPlaceFinder) -> None:
        self._finder = finder
        self._languages = {*MAIN_LANGUAGES, Phrases(declared).lang}
        self._typed = _WORD.findall(text)[:_MOST_WORDS]
        self._gaps = _WORD.split(text)  # before each word
        folded = [self._without_slip(fold(word)) for word in self._typed]
        self.period, self._dates = read_period(folded)
        self._roles = [roles_of(word) for word in folded]
        self._unknown = {at for at, roles in enumerate(self._roles) if not roles} - self._dates
        self.lang = language_of(folded, declared)
        self.is_question = "?" in text or any("ask" in roles_of(word, self.lang) for word in folded)

    def has(self, role: str) -> bool:
        return any(role in roles for roles in self._roles)

    def ends_in_name(self) -> bool:
        """Whether a word such as "stop" leads straight to a last, capitalised word."""
        last = len(self._typed) - 1
        return last in self._unknown and self._typed[last].istitle() and self._is_announced(last)

    def intent(self) -> Intent:
        """The first word that says what is wanted decides, so that a question about a bus stop stops nothing."""
        for at, roles in enumerate(self._roles):
            if "stop" in roles and self._is_taken_back(at):
                return "help"
            if "stop" in roles or ("follow" in roles and self._is_denied(at)):
                return "stop"
            if "follow" in roles:
                return "follow"
            if "elsewhere" in roles:
                return "help"
            if "ask" in roles:
                break
        is_only_thanks = self.has("thanks") and not (self._unknown or self.is_question or self.has("help"))
        return "thanks" if is_only_thanks else "ask"

    def place(self, *, is_command: bool) -> Scope | None:
        """Return the longest name that the words around it show to be a place. Exact names go before slips."""
        spans = list(self._spans())
        for start, end in spans:
            candidates = self._keeping_gap(self._finder.named(self._key(start, end)), start, end)
            if scope := self._choose(candidates, start, end, is_command=is_command):
                return scope
            if candidates and self._area_after(candidates, end):  # the place is known, but not in that area
                return None
        misspelt = [span for span in spans if self._may_have_slip(*span)]
        for start, end in misspelt[:_MOST_SLIPS_TRIED]:
            candidates = self._keeping_gap(self._finder.nearly_named(self._key(start, end)), start, end)
            if not (is_command or self._dates or self.has("near")):
                candidates = [each for each in candidates if each.dots]
            if scope := self._choose(candidates, start, end, is_command=is_command):
                return scope
        return None

    def _keeping_gap(self, candidates: list[WeightedScope], start: int, end: int) -> list[WeightedScope]:
        """Keys have no spaces, but "a Roma" is not Aroma."""
        if end - start == 1 or "near" not in self._roles[start]:
            return candidates
        first = fold(self._typed[start])
        return [each for each in candidates if _WORD.findall(fold(each.scope.centre.name))[:1] == [first]]

    def _spans(self) -> Iterator[tuple[int, int]]:
        for length in range(_LONGEST_NAME, 0, -1):
            for start in range(len(self._typed) - length + 1):
                span = range(start, start + length)
                if self._dates.isdisjoint(span) and (span[-1] in self._unknown or self._is_last_name(span)):
                    yield start, start + length

    def _is_last_name(self, span: range) -> bool:
        """Whether listed words close a name, as in "near Sion", where no other word could be the place."""
        is_all = self._unknown <= set(span)
        return (
            is_all
            and self._typed[span[-1]].istitle()
            and (span[0] in self._unknown or self._is_announced(span[0]))
        )

    def _choose(
        self, candidates: list[WeightedScope], start: int, end: int, *, is_command: bool
    ) -> Scope | None:
        name_end = end
        if candidates and (narrowed := self._area_after(candidates, end)):
            candidates, end = narrowed
        if not candidates:
            return None
        best, is_announced = candidates[0], self._is_announced(start)
        is_plain_word = name_end - start == 1 and self._is_plain_word(start)
        if self._unknown <= set(range(start, end)):
            is_asked = is_command or self._dates or is_announced or len(self._typed) == 1
            is_sure = (
                not is_plain_word
                or end > name_end
                or (is_asked and (best.dots or self._is_named(start, best)))
            )
        else:
            # Among words that the bot does not know, a name may be part of a longer one, or of a remark.
            is_whole = end not in self._unknown or not self._typed[end].istitle()
            is_asked = is_announced and is_whole and (is_command or self.is_question or self._dates)
            is_sure = is_asked and (not is_plain_word or self._typed[start].istitle())
        return best.scope if is_sure else None

    def _area_after(
        self, candidates: list[WeightedScope], end: int
    ) -> tuple[list[WeightedScope], int] | None:
        """Read the area in "Paris, Texas" or "Morges in Vaud". Return the candidates in it, and where it ends."""
        for start in (end, end + 1) if end < len(self._roles) and "near" in self._roles[end] else (end,):
            for last in range(min(start + 3, len(self._typed)) - 1, start - 1, -1):
                if last in self._unknown:
                    inside = self._finder.inside(candidates, self._key(start, last + 1))
                    if inside or (inside is not None and self._typed[last][0].isupper()):
                        return inside, last + 1
        return None

    def _is_announced(self, start: int) -> bool:
        """Whether a word such as "near" or "follow" leads to this one, with only listed words between."""
        for at in reversed(range(start)):
            if self._roles[at] & {"near", "follow", "stop"}:
                return True
            if at in self._unknown:
                break
        return False

    def _is_named(self, at: int, candidate: WeightedScope) -> bool:
        """Whether an everyday word, such as "nice", is meant as a name here."""
        people = candidate.place.population if candidate.place else 0
        is_town, is_large = people >= _TOWN, people >= _CITY
        return is_large or sum([is_town, self._typed[at].istitle(), self._is_announced(at)]) >= 2

    def _is_plain_word(self, at: int) -> bool:
        word = self._finder.gazetteer.look_up(self.lang, self._key(at, at + 1)).word
        return word.is_common or len(self._typed[at]) < 3

    def _may_have_slip(self, start: int, end: int) -> bool:
        rare = [
            at
            for at in range(start, end)
            if at in self._unknown and not self._is_frequent(self._key(at, at + 1))
        ]
        is_plain_start = bool(self._roles[start] - {"filler"})
        return bool(rare) and not is_plain_start and not self._finder.gazetteer.entries(self._key(start, end))

    def _is_taken_back(self, at: int) -> bool:
        """As in "don't stop!", but not in "non, stop"."""
        return at > 0 and "never" in self._roles[at - 1] and self._gaps[at].isspace()

    def _is_denied(self, at: int) -> bool:
        return any("not" in roles for roles in self._roles[max(at - 4, 0) : at + 3])

    def _without_slip(self, word: str) -> str:
        if (
            roles_of(word)
            or not word.isalpha()
            or self._finder.gazetteer.entries(word)
            or self._is_frequent(word)
        ):
            return word
        return corrected(word) or word

    def _is_frequent(self, key: str) -> bool:
        return any(
            self._finder.gazetteer.look_up(lang, key).word.frequency > _KNOWN_WORD for lang in self._languages
        )

    def _key(self, start: int, end: int) -> str:
        return key_of(" ".join(self._typed[start:end]))
