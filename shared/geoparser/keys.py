"""The key under which a name is filed.

It has no case, accents, spaces or punctuation, so that "St-Gall", "Saint Gall" and "#SaintGall" meet.
"""

import re

from shared.text.folding import fold

_WORDS = re.compile(r"[^\W_]+")
_IN_FULL = {"st": "saint", "ste": "sainte", "sankt": "saint", "mt": "mount", "ft": "fort"}


def key_words(name: str) -> list[str]:
    return [_IN_FULL.get(word, word) for word in _WORDS.findall(fold(name))]


def key_of(name: str) -> str:
    if name.isalpha():
        word = fold(name)
        return _IN_FULL.get(word, word)
    return "".join(key_words(name))
