"""Telling a table or a masthead from news, where the library has not said which it is."""

import re

from rapidfuzz import fuzz

_SAMPLE_LENGTH = 2000
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))
_FEWEST_NUMBERS = 12
_NUMBER = re.compile(r"\d+")
# Five words in a row without a figure, as a row of a table seldom has.
_PHRASE = re.compile(r"(?<!\S)(?:[^\W\d_][^\s\d]*+ ){4,}+[^\W\d_]++")
_MOST_IN_PHRASES = 0.35
_LONGEST_MASTHEAD = 300
_NAME_ALIKE = 88  # per cent


def has_many_figures(text: str, share: float) -> bool:
    return len(text.encode().translate(None, _NOT_DIGITS)) > share * len(text)


def is_table(text: str) -> bool:
    """Many figures and hardly any sentences."""
    if not has_many_figures(text[-_SAMPLE_LENGTH:], 0.06) or len(_NUMBER.findall(text)) < _FEWEST_NUMBERS:
        return False
    return sum(map(len, _PHRASE.findall(text))) < _MOST_IN_PHRASES * len(text)


def is_masthead(publication: str, title: str | None, text: str) -> bool:
    """For the first items of an issue: a few words under the paper's own name."""
    return len(text) < _LONGEST_MASTHEAD and is_name_of(publication, title or text.partition("\n")[0])


def is_name_of(publication: str, line: str) -> bool:
    """Allowing for the misreading of display type."""
    return fuzz.ratio(line.casefold().strip(". "), publication.casefold()) >= _NAME_ALIKE
