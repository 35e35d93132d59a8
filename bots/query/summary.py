"""Summarise a term for the bot's reply: its counts by year, and one quotation."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from pulsemap.bots.query.search.answer import UNDATED, open_answer
from pulsemap.bots.query.search.index import IndexedInputs
from pulsemap.bots.query.search.passages import MatchedPassage
from pulsemap.bots.query.search.question import Filters, Question, Term
from pulsemap.shared.text.iso_dates import write_date
from pulsemap.shared.web.capture_selection import DateRange

_MAX_QUOTED_GROUPS = 5
_BEST_LENGTH = 140  # characters


class TermSummary(NamedTuple):
    term: Term
    occurrences: int
    documents: int
    years: dict[int, int]  # occurrences in each year for which the archive has documents
    quotation: MatchedPassage | None

    @property
    def peaks(self) -> list[int]:
        """The years in which the term occurs, from the highest count down."""
        return sorted(filter(self.years.get, self.years), key=lambda year: -self.years[year])


def summarise(question: Question, index: IndexedInputs, may_quote: Callable[[str], bool]) -> TermSummary:
    """Count the question's term and choose a quotation. `may_quote` says whether a file may be quoted."""
    with open_answer(question, index.search(question)) as answer:
        periods = answer.periods
    summary = TermSummary(
        question.terms[0],
        sum(totals.occurrences[0] for _, totals in periods),
        sum(totals.matching_documents[0] for _, totals in periods),
        {int(year): totals.occurrences[0] for year, totals in periods if year != UNDATED},
        None,
    )
    if not summary.occurrences:
        return summary
    peak = next(map(write_date, summary.peaks), None)
    quoting = replace(question, quoting="sentences", filters=Filters(DateRange(peak, peak) if peak else None))
    groups = (result.passages for _, result in index.search(quoting))
    found = filter(None, ([each for each in passages if may_quote(each.source.file)] for passages in groups))
    candidates = (passage for passages in islice(found, _MAX_QUOTED_GROUPS) for passage in passages)
    return summary._replace(quotation=min(candidates, key=_quotation_penalty, default=None))


def _quotation_penalty(passage: MatchedPassage) -> tuple[bool, int]:
    """Rank passages for quoting: articles before adverts and tables, and then by closeness to the best length."""
    return passage.source.extra is not None, abs(len(passage.text) - _BEST_LENGTH)
