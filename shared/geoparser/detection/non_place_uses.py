"""Detect place names that a text uses for a person, a ship, a club, a firm or a university.

The word lists are model-labelled, from general knowledge.
"""

import re

from msgspec.structs import replace

from pulsemap.shared.geoparser.detection.spots import DEGREES, FOLLOWED_BY_ITS_AREA, Spot
from pulsemap.shared.geoparser.keys import key_of

_ABOARD = re.compile(
    r"\b(?:on board(?: of)?|aboard|à bord|an Bord|a bordo) (?:the|du|de l|de la|der|del|dell|della)[ '’]\Z",
    re.IGNORECASE,
)
_SHIPS_VERB = re.compile(r" (?:sailed|steamed|anchored|docked|sank|foundered|capsized|put to sea)\b")
# Words after a name that show it to be a noun, and not an adjective as in "the Paris talks".
_END_OF_NOUN = re.compile(
    r" (?:was|is|has|had|will|would|left|arrived|reached|entered|lay|came|went|ran|struck|took)\b|, (?:and )?the |;"
)
_TOWNS_WITH_AN_ARTICLE = ("hague", "bronx", "vatican", "piraeus", "havana", "havre")
_OPENING_QUOTES, _CLOSING_QUOTES = '"„“«»', '"“”»«'
_WORD_AND_QUOTE = re.compile(rf"(\w+) [{_OPENING_QUOTES}] ?\Z")
_LETTERS = re.compile(r", ([A-Z])\.?([A-Z])\b")
_SCORE = re.compile(r" \d[-–]\d(?![\d-])")
_FIRM = re.compile(r",? (?:Inc|Ltd|Corp|Corporation|plc|PLC|LLC|GmbH|& Co|& Cie|and Co|& Sons)\b")
# Universities that are not in a town of their name, as Oxford and Princeton are.
_UNIVERSITIES = frozenset(
    "baylor bowdoin bradley brandeis brown bryant butler carleton clark colby colgate columbia concordia cornell "
    "dartmouth drake drexel duke emerson emory fordham georgetown harvard howard laval lehigh loyola marquette "
    "mcgill mercer monash pratt purdue radcliffe rice rutgers smith temple trinity tufts tulane vanderbilt vassar "
    "wesleyan williams xavier yale".split()
)
_STUDIES = re.compile(
    r"\b(?:universit|college|campus|degree\b|doctora|ph\.?d|professor|lectur|stud(?:ie|y|ent)|graduat|alumn|"
    r"faculty|scholar|taught|teach|enrol|tuition|thesis|[ée]tudi|dipl[oô]m|promov|laurea)",
    re.IGNORECASE,
)
_AGE = re.compile(r", [1-9]\d?, [a-z]")
_SAINT = re.compile(r"\b(?:St\.?|Saint) (?:[A-Z]\w+ of )?\Z")
_CHURCH = re.compile(
    r"(?:['’]s)?(?: of [A-Z]\w+)?(?: [A-Z]\w+){0,2}? (?:Church|Cathedral|Chapel|Basilica|Catholic|Episcopal|Lutheran)\b"
)
_TOWN_OF_A_PART = re.compile(
    r"\b(?:town|village|township|city) of (?:North|South|East|West) \Z", re.IGNORECASE
)
_OTHER_FEATURE = re.compile(r" (?:Islands?|River|Mountains)\b")
_REACH = 60  # characters
_IN = ("in", "near", "à", "en", "nach", "bei", "a")
_RULED_OUT = -2.5  # log odds


def names_something_else(text: str, spot: Spot, cues: dict[str, str]) -> bool:
    """Whether the neighbouring words leave no doubt that the name is not a place."""
    before, after, name = spot.before, spot.after, spot.name
    if name.key in _UNIVERSITIES and _is_a_university(text, spot):
        return True
    if before.role in ("article", "genitive"):
        return _is_a_ship(text, spot)
    if before.mark in _OPENING_QUOTES:
        return after.mark[:1] in _CLOSING_QUOTES and _is_introduced(text, spot.start, cues)
    if before.role == "vessel":
        return before.mark == "space"
    if _is_a_person(text, spot):
        return True
    if name.category in ("city", "small place") and before.role != "locative":
        if "sport" in (before.role, after.role):
            return bool(_SCORE.search(text, max(0, spot.start - _REACH), spot.end + _REACH))
        return bool(_FIRM.match(text, spot.end)) and not before.may_join_the_name
    return False


def _is_a_person(text: str, spot: Spot) -> bool:
    before, after, is_a_town = spot.before, spot.after, spot.name.category in ("city", "small place")
    if after.mark == ",":
        if (letters := _LETTERS.match(text, spot.end)) and (letters[1] + letters[2]).lower() in DEGREES:
            return before.may_be_a_given_name
        if (
            is_a_town
            and (before.may_be_a_given_name or before.shape == "edge")
            and _AGE.match(text, spot.end)
        ):
            return True  # "Antuan Greer, 21, was"
    if before.shape == "lower case" or before.mark not in ("space", "."):
        return False
    # An unknown word before a land that is also an everyday word is a rare first name: "Tamika Berry".
    may_be_a_surname = spot.name.word.is_common and spot.candidates[0].place.kind == "land"
    if before.role == "first name" or (before.role == "rare name" and may_be_a_surname):
        return before.mark == "space" and not (after.role in ("area", "landform") or _is_paired(spot))
    return is_a_town and before.role in ("title", "peer") and not after.may_join_the_name and not spot.flags


def is_part_of_another_name(text: str, spot: Spot) -> bool:
    """Whether this mention belongs to a regiment, a church or an unknown place. Other mentions may be the place."""
    before, after, start = spot.before, spot.after, spot.start
    kind = spot.candidates[0].place.kind
    if before.role == "ordinal" and before.mark == "space" and kind != "country":
        is_a_noun = (
            after.mark != "space" or after.role in ("military", "conjunction", "locative") or after.word
        )
        return before.shape != "lower case" and bool(is_a_noun) and spot.name.category != "small place"
    if before.role == "compass" and kind == "country":
        return bool(_TOWN_OF_A_PART.search(text, max(0, start - _REACH), start))
    if spot.name.spelling == "LA" and after.shape == "capitals" and after.mark in ("space", "-"):
        # Before a word that is not ordinary English, it may be an article: "LA FOURCHE", but not "LA POLICE".
        return after.role.endswith("name") and not spot.flags
    if after.shape != "capitalised" and after.role != "genitive" and after.mark != "'":
        return False
    if after.role == "landform" and kind == "town":
        return bool(_OTHER_FEATURE.match(text, spot.end))
    is_a_saint = spot.name.key.startswith(("st", "saint")) and _SAINT.match(
        spot.name.spelling.partition(" ")[0] + " "
    )
    if is_a_saint or (before.role == "genitive" and _SAINT.search(text, max(0, start - _REACH), start)):
        return bool(_CHURCH.match(text, spot.end))
    return False


def _is_paired(spot: Spot) -> bool:
    return FOLLOWED_BY_ITS_AREA in spot.flags or "follows a place in it" in spot.flags


def propagate_other_uses(spots: list[Spot]) -> list[Spot]:
    """Rule out all mentions of a name that is once something else, unless one of them is clearly a place.

    The given spots are not changed, since later passages use them again.
    """
    keys = {spot.name.key for spot in spots if spot.is_something_else}
    if not keys:
        return spots
    keys -= {spot.name.key for spot in spots if spot.name.key in keys and _is_said_to_be_a_place(spot)}
    return [
        replace(spot, is_ruled_out=True, log_odds=min(spot.log_odds, _RULED_OUT))
        if spot.name.key in keys
        else spot
        for spot in spots
    ]


def _is_said_to_be_a_place(spot: Spot) -> bool:
    before = spot.before
    return not spot.is_ruled_out and (
        (before.role in ("locative", "compass") and spot.after.mark != "'")
        or before.beyond.startswith(("settlement", "compass"))
        or (before.word in ("to", "for") and spot.name.category != "small place")
        or any(not flag.endswith(("small place", "a word")) for flag in spot.flags)
        or spot.candidates[0].entry.form == "always"
    )


def _is_a_ship(text: str, spot: Spot) -> bool:
    behind = text[max(0, spot.start - 20) : spot.start]
    is_aboard = ("oard" in behind or "ord" in behind) and _ABOARD.search(behind)
    if not (is_aboard or spot.before.word == "the") or (
        spot.after.may_join_the_name and spot.after.role != "genitive"
    ):
        return False
    if is_aboard:
        return spot.after.role != "vessel"
    # English gives a ship an article, and a town none.
    if spot.name.key in _TOWNS_WITH_AN_ARTICLE:
        return False
    is_a_town = spot.name.category in ("city", "small place")
    if _SHIPS_VERB.match(text, spot.end) or (is_a_town and _END_OF_NOUN.match(text, spot.end)):
        return all(each.place.kind != "water" for each in spot.candidates)
    return False


def _is_introduced(text: str, start: int, cues: dict[str, str]) -> bool:
    """Whether a word introduces the quoted name: "le paquebot « Normandie »", "die Handelsgesellschaft „Basel“"."""
    preceding = _WORD_AND_QUOTE.search(text, max(0, start - _REACH), start)
    # German puts the kind of thing at the end of a longer word.
    word = key_of(preceding[1]) if preceding else ""
    ends = (word, *(word[cut:] for cut in range(3, len(word) - 4)))
    return cues.get(word) == "article" or any(cues.get(end) in ("vessel", "institution") for end in ends)


def _is_a_university(text: str, spot: Spot) -> bool:
    if spot.before.word in _IN or FOLLOWED_BY_ITS_AREA in spot.flags:
        return False
    return bool(_STUDIES.search(text, max(0, spot.start - _REACH), spot.end + _REACH))
