"""Inputs that are on the web."""

import tempfile
from collections.abc import Iterator

from shared.documents.dispatch import read_source
from shared.documents.options import Options
from shared.documents.source import Source
from shared.documents.tasks import Piece
from shared.errors import ReportFailure
from shared.web.urls import is_web_url


def is_remote(argument: str) -> bool:
    return is_web_url(argument)


def read_remote(argument: str, report: ReportFailure, options: Options) -> Iterator[Piece]:
    from shared.web.client import download

    # Fetched whole, since a server would hang up on a consumer that waits for a rate limit.
    with tempfile.TemporaryFile() as file:
        url, content_type = download(argument, file)
        file.seek(0)
        yield from read_source(Source(argument, file, report, options, url=url, content_type=content_type))
