"""Masking ages and people's names in the sentences that we choose to quote."""

from collections.abc import Collection, Iterable

import regex

MASK = "[…]"

_SPELLED = (
    "one two three four five six seven eight nine ten eleven twelve (?:thir|four|fif|six|seven|eigh|nine)teen "
    "une? deux trois quatre cinq sept huit neuf dix(?:-sept)? onze douze treize quatorze quinze seize "
    "ein zwei drei vier fünf sechs sieben acht neun (?:drei|vier|fünf|sech|sieb)?zehn elf zwölf "
    "due tre quattro cinque sei sette otto nove dieci (?:un|do|tre|quattor|quin|se)dici diciassette "
    "dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete"
)
_NUMBER = rf"(?:\d{{1,2}}|{'|'.join(_SPELLED.split())})"
_AND = r"(?:and|or|to|et|à|und|bis|e|y|a)"
_NUMBERS = rf"{_NUMBER}(?:-?(?:, |,? {_AND} |[-–]){_NUMBER})*"
_DIGITS = rf"\d{{1,2}}(?:(?:, |,? {_AND} )\d{{1,2}})*"
_AGE_UNIT = r"[-‐‑–\s]*(?:(?:year|yr|month|week|day)s?[-‐‑–\s]*(?:olds?|of age)|yo|y/o|jährig\w*|enn[ei])\b"
_NO_NOUN = r"[,.;)](?!\d)|$| (?:of|from) (?-i:\p{Lu})"
_AGE_FORMS = (
    rf"\b{_NUMBERS}(?={_AGE_UNIT})",
    rf"\b{_NUMBERS}(?= (?:ans|mois|Jahren?|Monaten?|ann[oi]|mes[ei]|años?|meses)\b)",
    rf"(?<=\b(?:age[ds]?(?: of| from| between)?|(?:boy|girl|child) of) ){_NUMBERS}\b",
    # A number that counts nothing: "a girl, 7, died", "who was 16."
    rf"(?<=, |\(){_DIGITS}(?={_NO_NOUN})",
    rf"(?<=\b(?:both|all|was|is|were|just|only|turned) )(?P<bare>{_DIGITS})(?={_NO_NOUN})",
    r"\b(?:(?:un|do|tre|quattor|quin|se)dic|diciassett|dec)enn[ei]\b",
)
# The look-ahead changes no match. It spares most words the forms, which are slow to try.
_AGE = regex.compile(rf"\m(?={_NUMBER}|\w+enn)(?:{'|'.join(_AGE_FORMS)})", regex.IGNORECASE)
# Capitalised words that are no part of a person's name, even beside one.
_NOT_NAMES = "|".join(
    f"""(?i:{_NUMBER}) Menschen Personen Tote Verletzte A An The On In At And But When After
    Officers? Deput(?:y|ies) Chief Sheriff Sgt Sergeant Lt Lieutenant Capt Captain Detective Troopers? Firefighters?
    Coroner Attorney Superintendent Commissioner Commander Mayor Governor President Prime Minister Secretary
    (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day Christmas New (?:North|South)(?:east|west)?(?:ern)? (?:East|West)(?:ern)?
    Les? La Une? Der Die Das Eine? Am Im Il El L[ao]s""".split()
)
# The last word in the name of a place or a body. Common surnames, such as Hill and Lane, are left out.
_PLACE_NOUNS = "|".join(
    """Street St Avenue Ave Road Rd Drive Boulevard Blvd Highway Parkway Way Place Court Square Plaza Bridge River
    County Parish Township City Town Village Heights District Province State Park Apartments Mall Market Airport Station
    Hospital Cent(?:er|re) Schools? University College Church Mosque Hotel Motel Inn Bar Pub Caf[eé] Lounge Club
    Nightclub Police Patrol Department Office Bureau Ministry Agency Division Unit Service Rescue Force Army Base
    News Times Tribune Press""".split()
)
_WORD = rf"(?!(?:{_NOT_NAMES}|{_PLACE_NOUNS})\b)\p{{Lu}}(?:\.(?!\w)|(?:[\p{{L}}-]|['’](?!s\b))*\p{{Ll}})"
# The first look-ahead changes no match. It spares lower-case words the long lists in `_WORD`.
_NAME = regex.compile(
    rf"(?=\p{{Lu}})(?<!\w\.)\b{_WORD}(?: (?:(?:de|del|van|von|al|bin) )?[\"“]?{_WORD}[\"”]?)++(?! (?:{_PLACE_NOUNS})\b)"
)
_AFTER_BODY = regex.compile(
    r"(?<=\b(?:Department|Bureau|Ministry|University|College|Institute) of (?:the )?)"
)
_NAME_WORD = regex.compile(r"\w{2,}")
_MASKS = regex.compile(rf"{regex.escape(MASK)}(?:[-'’ ]?(?:\p{{Lu}}\.? )?{regex.escape(MASK)})+")


def mask_ages(sentence: str, tolls: Collection[int | None] = ()) -> str:
    """Mask every age, since a sentence does not always show whose it is."""

    def mask(age: regex.Match[str]) -> str:
        is_toll = age["bare"] and age[0].isdecimal() and int(age[0]) in tolls  # "the toll was 12."
        return age[0] if is_toll else MASK

    return _AGE.sub(mask, sentence)


def has_full_name(sentence: str) -> bool:
    return _NAME.search(sentence) is not None


def mask_full_names(sentence: str, places: Collection[str]) -> str:
    """Mask whatever looks like a full name and is not in `places`, since the accused is not always recognised."""

    def mask(name: regex.Match[str]) -> str:
        is_no_person = any(name[0] in place for place in places) or _AFTER_BODY.match(sentence, name.start())
        return name[0] if is_no_person else MASK

    return _NAME.sub(mask, sentence)


def mask_accused(sentence: str, name_words: Collection[str]) -> str:
    def mask(word: regex.Match[str]) -> str:
        return MASK if word[0][0].isupper() and word[0].lower() in name_words else word[0]

    return _MASKS.sub(MASK, _NAME_WORD.sub(mask, sentence)) if name_words else sentence


def words_of_names(names: Iterable[str | None]) -> set[str]:
    return {word for name in names if name for word in _NAME_WORD.findall(name.lower())}
