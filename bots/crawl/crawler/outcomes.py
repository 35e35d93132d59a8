"""Sort every address that a crawl tried into kept, dropped or failed, and by the reason, for the report."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from pulsemap.bots.crawl.crawler.history import FetchedPage, History
from pulsemap.bots.crawl.crawler.model import (
    DUPLICATE,
    FORBIDDEN,
    HOST_CAP,
    OTHER_LANGUAGE,
    PRIVATE_ADDRESS,
    RELEVANT,
    TOO_LARGE,
    WRONG_TYPE,
    Miss,
)

Outcome = Literal["Kept", "Dropped", "Failed"]

# The crawler chose to leave these out. Any other miss is a failure.
_DROPPED_MISSES = (DUPLICATE, FORBIDDEN, HOST_CAP, OTHER_LANGUAGE, PRIVATE_ADDRESS, TOO_LARGE, WRONG_TYPE)
_SEED, _RELEVANT = "given as a seed", "relevant"


class OutcomeRow(NamedTuple):
    url: str
    mark: str  # "seed", "counter-example" or ""
    page: FetchedPage | None = None  # None if the address gave no page
    note: str = ""


class ReasonGroup(NamedTuple):
    reason: str
    rows: list[OutcomeRow]  # seeds first, then the most relevant


def sort_by_outcome(history: History) -> dict[Outcome, list[ReasonGroup]]:
    """The reasons come from the journal, since an earlier run of the crawl may have had other settings."""
    found: dict[Outcome, defaultdict[str, list[OutcomeRow]]] = {
        each: defaultdict(list) for each in get_args(Outcome)
    }
    for outcome, reason, row in _rows(history):
        found[outcome][reason].append(row)
    return {
        outcome: sorted(
            (ReasonGroup(reason, sorted(rows, key=_row_order)) for reason, rows in groups.items()),
            key=lambda group: (group.reason != _SEED, group.reason != _RELEVANT, -len(group.rows)),
        )
        for outcome, groups in found.items()
    }


def _rows(history: History) -> Iterator[tuple[Outcome, str, OutcomeRow]]:
    for page in *history.pages, *history.counter_examples:
        mark = _mark(history, page.requested_url) or _mark(history, page.url)
        row = OutcomeRow(page.url, mark, page, _page_note(page, mark))
        yield "Kept" if page.record else "Dropped", _page_reason(page), row
    for miss in history.misses.values():
        row = OutcomeRow(miss.url, _mark(history, miss.url), note=_miss_note(history, miss))
        yield "Dropped" if miss.reason in _DROPPED_MISSES else "Failed", miss.reason, row


def _mark(history: History, url: str) -> str:
    seed = history.seeds.get(url)
    return seed.role if seed and seed.role != "lead" else ""


def _page_reason(page: FetchedPage) -> str:
    verdict = page.verdict
    if page.role in ("seed", "counter-example"):
        return _SEED if page.role == "seed" else "given as a counter-example"
    if verdict.is_relevant:
        return _RELEVANT
    is_on_topic = verdict.relevance >= RELEVANT * verdict.event_fit
    misfit = verdict.misfit or "place or date"  # older journals do not say which
    reason = f"on the topic, but the event's {misfit} did not match" if is_on_topic else "off the topic"
    return f"{reason} (archived under “keep all”)" if page.record else reason


def _page_note(page: FetchedPage, mark: str) -> str:
    if page.role == "revisit":
        return "fetched again, and it had changed"
    return f"made a {mark} after it was fetched" if mark and mark != page.role else ""


def _miss_note(history: History, miss: Miss) -> str:
    detail = "" if "://" in miss.detail else miss.detail  # a redirect's address may repeat a seed's token
    retry = "the next run tries again" if history.should_retry(miss) and miss.is_temporary else ""
    return "; ".join(filter(None, (detail, retry)))


def _row_order(row: OutcomeRow) -> tuple[bool, float]:
    return not row.mark, -row.page.verdict.relevance if row.page else 0
