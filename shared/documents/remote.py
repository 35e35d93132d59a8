"""Inputs that are on the web."""

import re
from collections.abc import Iterator
from dataclasses import replace

from shared.documents.options import Options
from shared.documents.tasks import Piece
from shared.errors import PulsemapError, ReportFailure
from shared.times import now
from shared.web.urls import is_web_url

_COLLECTION = re.compile(r"archive-?it:/*(\d+)/?", re.IGNORECASE)


def is_remote(argument: str) -> bool:
    return is_web_url(argument) or _COLLECTION.fullmatch(argument) is not None


def read_remote(argument: str, report: ReportFailure, options: Options) -> Iterator[Piece]:
    from shared.documents.fetching import get_any, open_client, read_answer

    # Fetched whole, since a server would hang up on a consumer that waits for a rate limit.
    url = _url_of(argument)
    with open_client(url, options) as client:
        answer = get_any(client, url)
    yield from read_answer(argument, answer, report, options)


def remote_stamp(argument: str, options: Options, *, ask: bool) -> str | None:
    """What changes when the input does: as last fetched, or after asking the server. None if that is not known."""
    from shared.documents.fetching import get_any, open_client
    from shared.web.mementos import Memento

    if "archive-it.org/" in (url := _url_of(argument)) or url != argument:
        return now()[:10]  # a collection grows while its page stays the same
    try:
        with open_client(url, options if ask else replace(options, offline=True)) as client:
            answer = get_any(client, url)
    except PulsemapError:
        return None
    response = answer.response if isinstance(answer, Memento) else answer
    response.body.close()
    return response.digest


def _url_of(argument: str) -> str:
    from shared.web import archive_it

    collection = _COLLECTION.fullmatch(argument)
    return archive_it.collection_url(collection[1]) if collection else argument
