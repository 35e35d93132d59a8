"""Extract the passages around the hits in one document."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from pulsemap.bots.query.search.document_groups import IndexedDocument
from pulsemap.bots.query.search.question import Question
from pulsemap.bots.query.search.tokens import WordSpans
from pulsemap.shared.documents import Document
from pulsemap.shared.text.sentences import sentence_spans

# Characters searched on each side of a hit: first enough for most sentences, then the limit for OCR without stops.
_SENTENCE_RADII = (200, 1000)


class Hit(NamedTuple):
    start: int  # the number of its first word
    series: int
    partner: int  # for colocates, the first word of the other term


class MatchedPassage(Struct, array_like=True, gc=False):
    source: Document  # without its text, and with the page on which the match stands
    offset: int  # of the passage in the document
    series: list[int]
    left: str  # left, match and right are consecutive text
    match: str
    right: str
    distance: int = 0  # for colocates: 1 if the other term is the next word, -1 if the previous

    @property
    def text(self) -> str:
        return " ".join(f"{self.left}{self.match}{self.right}".split())


def passages_of(question: Question, indexed: IndexedDocument, hits: list[Hit]) -> Iterator[MatchedPassage]:
    """Return the passages for `hits`, which must be in the order of the text."""
    extractor = _PassageExtractor(question, indexed)
    if question.quoting == "sentences":
        return extractor.sentences(hits)
    return map(extractor.colocate if question.quoting == "colocates" else extractor.concordance_line, hits)


class _PassageExtractor:
    def __init__(self, question: Question, indexed: IndexedDocument) -> None:
        self._question = question
        self._document = indexed.document
        self._later_pages = indexed.later_pages
        self._text = indexed.document.text
        self._words = WordSpans(self._text, indexed.landmarks)

    def concordance_line(self, hit: Hit) -> MatchedPassage:
        return self._in_window(hit, hit.start, self._last_word(hit.start, hit.series))

    def colocate(self, hit: Hit) -> MatchedPassage:
        last, partners_last = self._last_word(hit.start, 0), self._last_word(hit.partner, hit.series + 1)
        passage = self._in_window(hit, min(hit.start, hit.partner), max(last, partners_last))
        passage.distance = hit.partner - last if hit.partner > last else partners_last - hit.start
        return passage

    def sentences(self, hits: list[Hit]) -> Iterator[MatchedPassage]:
        """Return each sentence once, however many hits it has. A phrase that spans a full stop joins two sentences."""
        sentences: list[MatchedPassage] = []
        covered = 0
        for hit in hits:
            start, end = self._words[hit.start][0], self._words[self._last_word(hit.start, hit.series)][1]
            if end > covered:
                opening, covered = _sentence_around(self._text, start, end)
                sentences.append(self._passage(hit, opening, start, end, covered))
            elif hit.series not in sentences[-1].series:
                sentences[-1].series.append(hit.series)
        return iter(sentences)

    def _last_word(self, first: int, term: int) -> int:
        return first + len(self._question.terms[term].words) - 1

    def _in_window(self, hit: Hit, first: int, last: int) -> MatchedPassage:
        """Return the hit with `window` words on each side. At either end of the text, punctuation is included."""
        words, window = self._words, self._question.window
        low = words[first - window][0] if first >= window else 0
        high = words[last + window][1] if last + window < words.count else len(self._text)
        return self._passage(hit, low, words[first][0], words[last][1], high)

    def _passage(self, hit: Hit, low: int, start: int, end: int, high: int) -> MatchedPassage:
        text = self._text
        page = next((page for top, page in reversed(self._later_pages) if top <= start), self._document.page)
        source = replace(self._document, text="", page=page)
        return MatchedPassage(source, low, [hit.series], text[low:start], text[start:end], text[end:high])


def _sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    for radius in _SENTENCE_RADII:
        # Cut at spaces, since half a word may look like an abbreviation.
        low = 0 if start <= radius else text.find(" ", start - radius, start) + 1 or start - radius
        high = (
            len(text) if end + radius >= len(text) else text.rfind(" ", end, end + radius) + 1 or end + radius
        )
        cuts = [low, *(low + stop for _, stop in sentence_spans(text[low:high]))]
        opening, closing = cuts[bisect_right(cuts, start) - 1], cuts[bisect_right(cuts, end - 1)]
        if (opening > low or low == 0) and (closing < high or high == len(text)):
            break
    return opening, closing
