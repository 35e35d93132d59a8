"""Add up search results by period. Passages go into a temporary database, so that memory use stays constant."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.msgpack import Decoder, encode

from pulsemap.bots.query.search.document_groups import FULL_CONFIDENCE
from pulsemap.bots.query.search.find_terms import GroupResult
from pulsemap.bots.query.search.passages import MatchedPassage
from pulsemap.bots.query.search.question import Question
from pulsemap.shared.text.iso_dates import Period, period_of, sort_key

UNDATED = "undated"
# `place` is a result's position in the order of the inputs.
_SCHEMA = """
    CREATE TABLE passages (year INTEGER, month INTEGER, day INTEGER, place INTEGER, passages BLOB);
    CREATE TABLE captures (capture INTEGER PRIMARY KEY, place INTEGER, finding BLOB);
"""
_KEEP_FIRST_CAPTURE = """
    INSERT INTO captures VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET place = excluded.place, finding = excluded.finding WHERE excluded.place < place
"""
_decode_result = Decoder(GroupResult).decode
_decode_passages = Decoder(list[MatchedPassage]).decode


class OrderedResult(NamedTuple):
    order: int  # rises with the order of the inputs. Results may arrive in any order
    result: GroupResult


@dataclass(slots=True)
class PeriodTotals:
    """The totals of one period. Occurrences and matching documents are counted for each series."""

    issues: set[str] = field(default_factory=set)
    documents: int = 0
    words: int = 0
    rated: int = 0
    confidence: int = 0
    occurrences: Counter[int] = field(default_factory=Counter)
    matching_documents: Counter[int] = field(default_factory=Counter)

    @property
    def ocr_quality(self) -> float | None:
        return round(self.confidence / self.rated / FULL_CONFIDENCE, 3) if self.rated else None

    def per_million(self, series: int) -> float:
        return round(self.occurrences[series] * 1e6 / self.words, 2) if self.words else 0.0


class Answer:
    def __init__(self, question: Question, by: Period, database: sqlite3.Connection) -> None:
        self.question = question
        self.by = by
        self.filtered_out = 0  # documents that the filters excluded
        self.too_vague = 0  # excluded documents whose date is missing or too vague
        self.papers_filtered_out: set[str] = set()
        self._totals: dict[str, PeriodTotals] = defaultdict(PeriodTotals)
        self._database = database
        database.executescript(_SCHEMA)

    @property
    def periods(self) -> list[tuple[str, PeriodTotals]]:
        """The periods that have documents, in order."""
        return sorted(
            self._totals.items(), key=lambda item: sort_key(None if item[0] == UNDATED else item[0])
        )

    def passages(self) -> Iterator[MatchedPassage]:
        """Yield the passages by date, and then in the order of the inputs."""
        rows = self._database.execute("SELECT passages FROM passages ORDER BY year, month, day, place")
        for (passages,) in rows:
            yield from _decode_passages(passages)

    def period_of(self, date: str | None) -> str:
        return period_of(date, self.by) if date else UNDATED

    def add_results(self, results: Iterable[OrderedResult]) -> None:
        """Add results to the totals. Of identical web captures, in any inputs, only the first counts."""
        for order, result in results:
            if (capture := result.group.facets.capture) is None:
                self._add(order, result)
            else:
                self._database.execute(_KEEP_FIRST_CAPTURE, (capture, order, encode(result)))
        for order, encoded in self._database.execute("SELECT place, finding FROM captures"):
            self._add(order, _decode_result(encoded))

    def _add(self, order: int, result: GroupResult) -> None:
        group, filters = result.group, self.question.filters
        facets = group.facets
        if not filters.accepts(facets):
            self.filtered_out += group.documents
            if filters.is_in_date_range(facets.date) is None:
                self.too_vague += group.documents
            if filters.papers and facets.publication:
                self.papers_filtered_out.add(facets.publication)
            return
        totals = self._totals[self.period_of(facets.date)]
        if facets.issue:
            totals.issues.add(facets.issue)
        totals.documents += group.documents
        totals.words += group.words
        totals.rated += group.rated
        totals.confidence += group.confidence
        for series, (occurrences, matching_documents) in result.counts.items():
            totals.occurrences[series] += occurrences
            totals.matching_documents[series] += matching_documents
        if result.passages:
            row = (*(*sort_key(facets.date), 0, 0)[:3], order, encode(result.passages))
            self._database.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", row)


@contextmanager
def open_answer(
    question: Question, results: Iterable[OrderedResult], by: Period = "year"
) -> Iterator[Answer]:
    with closing(sqlite3.connect("")) as database:
        answer = Answer(question, by, database)
        answer.add_results(results)
        yield answer
