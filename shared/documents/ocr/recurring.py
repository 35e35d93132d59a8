"""Text that a paper prints in issue after issue: its masthead, its prices, a standing notice."""

import re
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from shared.documents.model import Document
from shared.text.dates import read_date

Step = TypeVar("Step")

_LONGEST = 1200  # characters
_SHORTEST = 15
_DAYS_BEFORE = 3  # a report may be printed again in a later edition, and once more in a weekly one
_ALIKE = 85  # per cent, of the whole texts
_WORDS_ALIKE = 75  # per cent, of a word and its misreading
_MOST_TEXTS = 300  # of each paper
_MOST_PAPERS = 20
_WORD = re.compile(r"\w+")


@dataclass
class _Seen:
    words: frozenset[str]
    last_day: str
    days: int = 1


class RecurringText:
    """Marks a short document once it has stood in several earlier issues. Give it all documents, in order."""

    def __init__(self) -> None:
        self._papers: OrderedDict[str, OrderedDict[str, _Seen]] = OrderedDict()

    def marked(self, step: Step) -> Step:
        """Whatever is not a document passes through."""
        if isinstance(step, Document) and step.article and step.issue:
            self._mark(step)
        return step

    def _mark(self, document: Document) -> None:
        paper, day = document.paper or document.publication, document.date or ""
        is_short = _SHORTEST <= len(document.text) <= _LONGEST
        if not paper or len(day) < len("1900-01-02") or document.extra or not is_short:
            return
        from rapidfuzz import fuzz, process

        known = self._papers.setdefault(paper, OrderedDict())
        self._papers.move_to_end(paper)
        text = _constant_part(document)
        words = frozenset(_WORD.findall(text))
        alike = process.extract(text, list(known), scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=3)
        same = next((other for other, _, _ in alike if _says_the_same(words, known[other].words)), None)
        if same is None:
            known[text] = _Seen(words, day)
        else:
            seen = known[same]
            known.move_to_end(same)
            seen.days += seen.last_day != day
            seen.last_day = day
            if seen.days > _DAYS_BEFORE:
                document.extra = "recurring"
        for memory, most in ((known, _MOST_TEXTS), (self._papers, _MOST_PAPERS)):
            if len(memory) > most:
                memory.popitem(last=False)


def _constant_part(document: Document) -> str:
    """A masthead has the paper's name, and then a date and a number that change."""
    text = f"{document.title or ''} {document.text}".strip()
    if (
        document.page == "1"
        and document.publication
        and text.casefold().startswith(document.publication.casefold())
    ):
        return " ".join(word for word in _WORD.findall(text) if not _is_of_a_date(word))
    return text


@lru_cache(maxsize=4096)
def _is_of_a_date(word: str) -> bool:
    for date in (f"1 {word} 1900", f"{word} 1 January 1900"):
        with suppress(ValueError):
            return bool(read_date(date))
    return word[0].isdigit()


def _says_the_same(words: frozenset[str], earlier: frozenset[str]) -> bool:
    """Daily reports keep to a formula, so one new name or number makes it news. A misread letter does not."""
    from rapidfuzz import fuzz, process

    gone = earlier - words
    for word in words - earlier:
        if word.isdigit():
            return False
        is_speck = len(word) < 3
        if not is_speck and not process.extractOne(word, gone, scorer=fuzz.ratio, score_cutoff=_WORDS_ALIKE):
            return False
    return True
