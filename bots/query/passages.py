"""Cutting the passages around the hits in one document."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bots.query.lots import Entry
from bots.query.question import Question
from bots.query.words import WordSpans
from shared.documents import Document
from shared.text.sentences import sentence_spans

_SENTENCE_REACH = 150  # words each side of a hit. OCR may go on for columns without a full stop


class Hit(NamedTuple):
    start: int  # the number of its first word
    series: int
    partner: int  # of colocates, the first word of the other term


class Passage(Struct, array_like=True, gc=False):
    source: Document  # without its text, and with the page on which the match stands
    offset: int  # of the passage in the document
    series: list[int]
    left: str  # the three are one stretch of the text
    match: str
    right: str
    distance: int = 0  # of colocates: 1 if the other term follows at once, -1 if it stands just before

    @property
    def text(self) -> str:
        return " ".join(f"{self.left}{self.match}{self.right}".split())


def passages_of(question: Question, entry: Entry, hits: list[Hit]) -> Iterator[Passage]:
    """The hits are in the order of the text."""
    cutter = _Cutter(question, entry)
    if question.quoting == "sentences":
        return cutter.sentences(hits)
    return map(cutter.colocate if question.quoting == "colocates" else cutter.line, hits)


class _Cutter:
    def __init__(self, question: Question, entry: Entry) -> None:
        self._question = question
        self._document = entry.document
        self._text = entry.document.text
        self._words = WordSpans(self._text, entry.landmarks)

    def line(self, hit: Hit) -> Passage:
        return self._in_window(hit, hit.start, self._last_word(hit.start, hit.series))

    def colocate(self, hit: Hit) -> Passage:
        last, partners_last = self._last_word(hit.start, 0), self._last_word(hit.partner, hit.series + 1)
        passage = self._in_window(hit, min(hit.start, hit.partner), max(last, partners_last))
        passage.distance = hit.partner - last if hit.partner > last else partners_last - hit.start
        return passage

    def sentences(self, hits: list[Hit]) -> Iterator[Passage]:
        """Each once, however many hits it has. A phrase that runs over a full stop joins two."""
        sentences: list[Passage] = []
        covered = 0
        for hit in hits:
            last = self._last_word(hit.start, hit.series)
            start, end = self._words[hit.start][0], self._words[last][1]
            if end > covered:
                low, high = self._reach(hit.start - _SENTENCE_REACH, last + _SENTENCE_REACH)
                cuts = [low, *(low + stop for _, stop in sentence_spans(self._text[low:high]))]
                opening = cuts[bisect_right(cuts, start) - 1]
                covered = cuts[bisect_right(cuts, end - 1)]
                sentences.append(self._passage(hit, opening, start, end, covered))
            elif hit.series not in sentences[-1].series:
                sentences[-1].series.append(hit.series)
        return iter(sentences)

    def _last_word(self, first: int, term: int) -> int:
        return first + len(self._question.terms[term].words) - 1

    def _reach(self, first: int, last: int) -> tuple[int, int]:
        """From one word to another. Past the text's first or last word, its punctuation is taken too."""
        low = self._words[first][0] if first >= 0 else 0
        return low, self._words[last][1] if last < self._words.count else len(self._text)

    def _in_window(self, hit: Hit, first: int, last: int) -> Passage:
        low, high = self._reach(first - self._question.window, last + self._question.window)
        return self._passage(hit, low, self._words[first][0], self._words[last][1], high)

    def _passage(self, hit: Hit, low: int, start: int, end: int, high: int) -> Passage:
        text, document = self._text, self._document
        turned = bisect_right(self._page_tops, start)
        page = document.later_pages[turned - 1][0] if turned else document.page
        source = replace(document, text="", later_pages=(), page=page)
        return Passage(source, low, [hit.series], text[low:start], text[start:end], text[end:high])

    @cached_property
    def _page_tops(self) -> list[int]:
        """Where each later page begins. Letters are counted from the end, since the lines have been mended."""
        if not self._document.later_pages:
            return []
        letters = list(accumulate(map(str.isalnum, self._text), initial=0))
        later = (sum(map(str.isalnum, lines)) for _, lines in reversed(self._document.later_pages))
        return [bisect_right(letters, letters[-1] - left) - 1 for left in accumulate(later)][::-1]
