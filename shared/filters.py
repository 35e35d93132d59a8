"""Choosing documents by date and language, as `sample` and `query` both do."""

from shared.text.language import normalise_language
from shared.web.selection import Span

NONE_PASS = "No document passes the filters."


def read_languages(text: str) -> list[str]:
    """Codes or names, parted by commas."""
    return [normalise_language(each) for each in text.split(",")]


def lies_within(date: str | None, span: Span) -> bool | None:
    """None if the date is missing, or too vague to tell."""
    if date is None:
        return None
    first, last = f"{date}-01-01"[:10], f"{date}-12-31" if len(date) == 4 else f"{date}-31"[:10]
    if first in span and last in span:
        return True
    return None if span.first.startswith(date) or span.last.startswith(date) else False


def too_vague(count: int) -> str:
    return f"Counted as outside the dates: {count:,} undated or too vaguely dated."
