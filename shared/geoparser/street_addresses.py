"""Which town, if any, a text gives as the address of a street or a building."""

import re
from collections.abc import Sequence

from shared.geoparser.protocol import Mention

_HOUSE = r"(?:n[°or]\.? ?)?\d{1,4}(?: ?(?:[a-z]|bis|ter)\b)?(?:[-/]\d{1,4})?"
_IN = "in|at|near|of|outside|à|a|aux?|en|dans|de|du|près d[eu]|bei|bey|zu|im|von|di|ad|nel|presso|vicino ad?"
_THE_TOWN = (
    r"(?:(?:the|la|le|der|dem) )?"
    r"(?:(?:town|city|village|ville|commune|stadt|gemeinde|dorf|comune|città) (?:(?:of|de|di) )?)?"
)
_POSTCODE = r"(?:[a-z]{1,2}-)?\d{4,5} "
# What may stand between the two: "Landstrasse[ 14a in ]Schaan", "[, 9494 ]Schaan", "Schaan[ an der ]Landstrasse".
_BEFORE_THE_TOWN = re.compile(
    rf"\.?(?:,? {_HOUSE})?[\"”»“]?(?:,? (?:(?:{_IN}) {_THE_TOWN})?(?:(?:près )?d['’])?| ?[,(] ?)(?:{_POSTCODE})?",
    re.IGNORECASE,
)
_AFTER_THE_TOWN = re.compile(
    rf"(?:[,:]|,? (?:(?:an|in|auf) de[rm]|am|im|(?:à|dans|sur) l[ae]|au|in|on|at)) (?:{_HOUSE},? )?"
)
_LONGEST_GAP = 45  # characters


def town_after(text: str, end: int, towns: Sequence[Mention]) -> Mention | None:
    return next((town for town in towns if _joins(_BEFORE_THE_TOWN, text, end, town.start)), None)


def town_before(text: str, start: int, towns: Sequence[Mention]) -> Mention | None:
    """Only for streets: other names also follow a town in a mere list."""
    return next((town for town in towns if _joins(_AFTER_THE_TOWN, text, town.end, start)), None)


def _joins(link: re.Pattern[str], text: str, start: int, end: int) -> bool:
    return 0 < end - start <= _LONGEST_GAP and bool(link.fullmatch(re.sub(r"\s+", " ", text[start:end])))
