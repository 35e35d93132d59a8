"""Reading a member's objection to a geopulse: which dot is wrong, and where it belongs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import regex

from pulsemap.bots.geoparsing.members.places import MemberPlaceReader, is_same_spot
from pulsemap.bots.geoparsing.members.wording import cues, plain_words, says
from pulsemap.shared.messaging.members import own_words
from pulsemap.shared.messaging.platform import Post
from pulsemap.shared.messaging.pulse import PulsePlace
from pulsemap.shared.text.fold import fold

_CLAUSE_END = re.compile(r"[;:!?\n–—→]|(?<!\bst)\.(?!\w)| - |->")
_CAPITALISED = regex.compile(r"\p{Lu}[\w-]+(?: \p{Lu}[\w-]+)*")


class Objection(NamedTuple):
    wrong: PulsePlace | None  # None if the member did not say which of several dots
    right: PulsePlace | None


def read_objection(
    post: Post, dots: Sequence[PulsePlace], places: MemberPlaceReader, lang: str
) -> Objection | None:
    """Return None if the post neither calls a dot wrong nor says where it belongs."""
    if says("fine", post.text):
        return None
    words = plain_words(post.text)
    named = [each for each in _named_places(words, dots, places, lang) if not _is_among(each, dots)]
    if not says("wrong", post.text):
        # "Nice!" and "I was born in Rome" name places too.
        if not named or not (says("right", post.text) or says("negation", post.text) or _names(words, dots)):
            return None
    elif not named:
        named = _named_in_passing(post, dots, places, lang)
    if not named and says("date", post.text):
        return None
    right = named[0] if named else None
    return Objection(_wrong_dot(words, dots, right), right)


def _named_places(
    words: str, dots: Sequence[PulsePlace], places: MemberPlaceReader, lang: str
) -> list[PulsePlace]:
    """Return the places that fill a phrase between cues, except those that the member denies."""
    found = []
    for clause in _CLAUSE_END.split(words):
        marks = list(cues("wrong", "right", "negation", "reject", "polite").finditer(clause))
        for before, after in zip([None, *marks], [*marks, None], strict=True):
            between = clause[before.end() if before else 0 : after.start() if after else None].strip()
            phrase = re.sub(r"^(?:(?:the|in|at|a|en) )+", "", between.strip(" ,"))
            is_blamed = after and cues("wrong").fullmatch(after[0]) and not between.endswith(",")
            is_denied = is_blamed or (before and cues("negation").fullmatch(before[0]))
            # A dot's bare name means that dot, whichever namesake is better known.
            if not is_denied and phrase not in (fold(each.name) for each in dots):
                meanings = places.meanings(phrase, lang)
                found += meanings if len(meanings) == 1 else []
    return found


def _named_in_passing(
    post: Post, dots: Sequence[PulsePlace], places: MemberPlaceReader, lang: str
) -> list[PulsePlace]:
    """Return the one other place in a longer sentence: "wrong, it should be Vevey of course"."""
    if says("negation", post.text):
        return []
    found = places.in_post(post).sure
    if says("right", post.text):
        after_cue = cues("right").split(plain_words(post.text))[-1].strip()
        names = [
            name for name in _CAPITALISED.findall(own_words(post.text)) if after_cue.startswith(fold(name))
        ]
        found = [*found, *(place for name in names[:1] for place in places.meanings(name, lang))]
    others = [each for each in dict.fromkeys(found) if not _names(fold(each.name), dots)]
    return others if len(others) == 1 else []


def _wrong_dot(words: str, dots: Sequence[PulsePlace], right: PulsePlace | None) -> PulsePlace | None:
    clauses = [part for clause in _CLAUSE_END.split(words) for part in clause.split(",")]
    blaming = " ".join(clause for clause in clauses if cues("wrong", "negation").search(clause))
    guesses = (
        dots,
        _names(blaming, dots),
        _names(fold(right.name), dots) if right else [],
        _names(words, dots),
    )
    return next((each[0] for each in guesses if len(each) == 1), None)


def _names(words: str, dots: Sequence[PulsePlace]) -> list[PulsePlace]:
    return [each for each in dots if re.search(rf"\b{re.escape(fold(each.name))}\b", words)]


def _is_among(place: PulsePlace, dots: Sequence[PulsePlace]) -> bool:
    return any(is_same_spot(place, each) for each in dots)
