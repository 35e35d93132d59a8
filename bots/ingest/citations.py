"""The line that says where a pulse's text comes from."""

from functools import lru_cache
from pathlib import PurePath

from bots.ingest.tidying import tidy
from shared.documents import Document
from shared.text.dates_in_words import date_in_words
from shared.text.excerpt import excerpt
from shared.web.urls import is_web_url, without_secrets

_LONGEST_NAME = 60


def cite(document: Document, *, has_link: bool) -> str | None:
    """With a link it holds only what the link does not tell. A file is cited by its name, never its path."""
    name = document.publication or (None if has_link else _file_name(document.file))
    parts = [
        name and _shortened(name),
        document.date and date_in_words(document.date, document.lang),
        document.page and f"{'S.' if document.lang == 'de' else 'p.'} {_shortened(document.page)}",
    ]
    return ", ".join(filter(None, parts)) or None


@lru_cache
def _file_name(file: str) -> str:
    if file == "-":
        return "standard input"
    return PurePath(without_secrets(file).partition("?")[0] if is_web_url(file) else file).name


@lru_cache
def _shortened(name: str) -> str:
    return excerpt(tidy(name), [], lambda text: len(text) <= _LONGEST_NAME)
