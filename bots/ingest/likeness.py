"""Whether a text is a correction of another. Old records are formulaic, so the less is known, the stricter."""

import re

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

_ALIKE_PERCENT = 85
_NUMBER = re.compile(r"\d+")


def is_reworded(old: str, new: str) -> bool:
    """For texts that have the same id or address."""
    return ratio(old, new) >= _ALIKE_PERCENT


def is_respelled(old: str, new: str) -> bool:
    """For texts that only stand in the same place: a few letters differ, and no figure."""
    most = 2 + len(old) // 200
    return (
        _NUMBER.findall(old) == _NUMBER.findall(new)
        and Levenshtein.distance(old, new, score_cutoff=most) <= most
    )
