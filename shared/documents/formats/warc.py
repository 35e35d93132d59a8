"""WARC: a document for each HTML or text page that was fetched successfully."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from shared.documents import limits
from shared.documents.model import Document
from shared.documents.source import Source, StreamError, UnreadableError, explain
from shared.web.urls import is_web_url

_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
_ROBOTS = re.compile(r"[^/]+//[^/]+/robots\.txt(?:\?|$)")
_BLOCK_SIZE = 2**16

logging.getLogger("warcio").setLevel(logging.ERROR)  # it announces each space that it mends in a URL


def recognises(source: Source) -> bool:
    return _VERSION_LINE.match(source.head.lstrip(b"\r\n")) is not None


def read(source: Source) -> Iterator[Document]:
    from warcio.recordloader import ArcWarcRecordLoader

    # warcio's own iterator stops at the first damaged record, and complains on standard error.
    loader = ArcWarcRecordLoader(verify_http=False)
    for number, version_line in enumerate(_record_starts(source), 1):
        place = f"record {number}"
        try:
            record = loader.parse_record_stream(source.stream, version_line, "warc")
            url = record.rec_headers.get_header("WARC-Target-URI") or ""
            place += f" ({url})" if url else ""
            document = _read_record(record, url)
        except Exception as error:
            source.fail(explain(error), place)
            if isinstance(error, StreamError):
                return
            continue
        if document:
            document.record = number
            yield document


def _record_starts(source: Source) -> Iterator[bytes]:
    """Find the first line of each record, passing over whatever a wrong length left between them."""
    count = 0
    is_reported = False
    while line := source.stream.readline(_BLOCK_SIZE):
        if _VERSION_LINE.fullmatch(line):
            count += 1
            is_reported = False
            yield line
        elif line.strip() and not is_reported:
            is_reported = True
            source.fail("followed by bytes that are no record: its length may be wrong", f"record {count}")


def _read_record(record: Any, url: str) -> Document | None:
    from shared.documents.pages import read_page

    if record.length is None:
        raise UnreadableError("no Content-Length: the record is cut short or damaged")
    content_type = _page_type(record, url)
    try:
        body = record.content_stream().read(limits.MAX_PAGE_SIZE + 1) if content_type else b""
    finally:
        while record.raw_stream.read(_BLOCK_SIZE):
            pass
    if record.raw_stream.limit > 0:
        raise UnreadableError("cut short: the rest of the file is missing")
    return read_page(body, content_type, url=url, default_id=url) if content_type else None


def _page_type(record: Any, url: str) -> str | None:
    """The record's Content-Type, if it is a page to read."""
    if not is_web_url(url) or _ROBOTS.match(url):
        return None
    content_type: str
    if (
        record.rec_type == "response"
        and record.http_headers
        and record.http_headers.get_statuscode() == "200"
    ):
        content_type = record.http_headers.get_header("Content-Type") or ""
    elif record.rec_type in (
        "resource",
        "conversion",
    ):  # saved without HTTP headers, or as text in a WET file
        content_type = record.content_type or ""
    else:
        return None
    return content_type if content_type.lower().startswith(_PAGE_TYPES) else None
