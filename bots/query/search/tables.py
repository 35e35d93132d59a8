"""The columns and rows of each kind of query."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pulsemap.bots.query.search.answer import UNDATED, Answer
from pulsemap.bots.query.search.passages import MatchedPassage

Row = tuple[str | int | float | None, ...]
_SOURCE_COLUMNS = ("title", "publication", "page", "id", "source")


class ResultTable(NamedTuple):
    columns: tuple[str, ...]
    rows: Iterator[Row]


def _keywords(answer: Answer) -> ResultTable:
    rows = (
        (
            period,
            term,
            totals.occurrences[number],
            totals.matching_documents[number],
            totals.per_million(number),
        )
        for period, totals in answer.periods
        for number, term in enumerate(answer.question.series)
    )
    return ResultTable((answer.by, "term", "occurrences", "documents", "per_million"), rows)


def _totals(answer: Answer) -> ResultTable:
    rows = (
        (period, len(totals.issues), totals.documents, totals.words, totals.ocr_quality)
        for period, totals in answer.periods
    )
    return ResultTable((answer.by, "issues", "documents", "words", "ocr_quality"), rows)


def _concordance(answer: Answer) -> ResultTable:
    terms = answer.question.series

    def cells(passage: MatchedPassage) -> Row:
        parts = (" ".join(text.split()) for text in (passage.left, passage.match, passage.right))
        return (terms[passage.series[0]], *parts)

    return _passages(answer, ("term", "left", "match", "right"), cells)


def _colocates(answer: Answer) -> ResultTable:
    first, *others = (term.label for term in answer.question.terms)
    return _passages(
        answer,
        ("term", "near", "distance", "passage"),
        lambda passage: (first, others[passage.series[0]], passage.distance, passage.text),
    )


def _sentences(answer: Answer) -> ResultTable:
    terms = answer.question.series
    return _passages(
        answer,
        ("terms", "sentence"),
        lambda passage: (", ".join(terms[number] for number in sorted(passage.series)), passage.text),
    )


def _passages(
    answer: Answer, columns: tuple[str, ...], cells: Callable[[MatchedPassage], Row]
) -> ResultTable:
    def row(passage: MatchedPassage) -> Row:
        source = passage.source
        where = source.memento or source.url or source.file
        when = (answer.period_of(source.date), source.date or UNDATED)
        return (*when, *cells(passage), source.title, source.publication, source.page, source.id, where)

    return ResultTable((answer.by, "date", *columns, *_SOURCE_COLUMNS), map(row, answer.passages()))


TABLES: dict[str, Callable[[Answer], ResultTable]] = {
    "keywords": _keywords,
    "colocates": _colocates,
    "concordance": _concordance,
    "sentences": _sentences,
    "totals": _totals,
}
