"""The key under which a name is filed.

It has no case, accents, spaces or punctuation, so that "St-Gall", "Saint Gall" and "#SaintGall" meet.
"""

import re

from shared.text.folding import fold

_WORDS = re.compile(r"[^\W_]+")
_IN_FULL = {"st": "saint", "ste": "sainte", "sankt": "saint", "mt": "mount", "ft": "fort"}
# Letters that look alike in worn type, or that old spellings exchange.
_ALIKE = str.maketrans("fltijyeokzubv", "ssssssccccnhn")
_DOUBLED = re.compile(r"(.)(?=\1)")


def key_words(name: str) -> list[str]:
    return [_IN_FULL.get(word, word) for word in _WORDS.findall(fold(name))]


def key_of(name: str) -> str:
    if name.isalpha():
        word = fold(name)
        return _IN_FULL.get(word, word)
    return "".join(key_words(name))


def outline_of(key: str) -> str:
    """What is left of a key after the usual misreadings: the same for "Lausanne" and "Lanfaune"."""
    return _DOUBLED.sub("", key.replace("rn", "m").translate(_ALIKE))
