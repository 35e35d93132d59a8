"""A list of addresses: bare, or the first column of Hypercane's TSV or of an Archive-It seed report."""

import csv
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shared.documents.source import Source
from shared.documents.tasks import Piece
from shared.web.urls import is_web_url
from shared.web.wayback import told_by_address

if TYPE_CHECKING:
    from shared.documents.fetching import Address, Kind
    from shared.web.guard import Guard

_KINDS: "dict[str, Kind]" = {"urim": "memento", "urit": "timemap", "urir": "original", "seedurl": "original"}
_HEADER = re.compile(
    r"""^[ "]*(uri[-_ ]?[mtr]|seed\ url|(?:url|uri|link)s?(?=[ "]*$))[ "]*(?:([\t,;|]).*)?$""", re.I | re.M
)
_BARE = re.compile(r"""["<]?(https?://[^\s">]+)[">]?[,;]*""", re.IGNORECASE)
_TEXT_COLUMN = re.compile(r"\btext\b", re.IGNORECASE)  # then it is a table of records
_TITLE_LINES = 10  # how far down the header may be


def recognises(source: Source) -> bool:
    if header := _header(source):
        return "://" in source.opening[header.end() :] and not _TEXT_COLUMN.search(header[0])
    lines = [line for line in map(str.strip, source.opening.split("\n")[:200]) if _has_content(line)]
    if lines and not _BARE.fullmatch(lines[0]) and _TEXT_COLUMN.search(lines[0]):
        return False
    return sum(_BARE.fullmatch(line) is not None for line in lines) > len(lines) * 0.6


def read(source: Source) -> Iterator[Piece]:
    from shared.documents.fetching import Fetcher, open_client

    # A list that the operator keeps is as good as typed. One that was downloaded or unpacked is content.
    is_own = source.url is None and source.depth == 0
    with open_client(source.name, source.options) as client:
        addresses = _addresses(source, client.guard if is_own else None)
        yield from Fetcher(source, client).read(addresses, is_trusted=is_own)


def _header(source: Source) -> re.Match[str] | None:
    header = _HEADER.search(source.opening, 0, 2000)
    above = source.opening[: header.start()] if header else ""
    return header if above.count("\n") < _TITLE_LINES and "://" not in above else None


def _has_content(line: str) -> bool:
    return bool(line.strip('\ufeff\x1a \t\n\xa0,;"')) and not line.lstrip().startswith("#")


def _addresses(source: Source, guard: "Guard | None") -> Iterator["Address"]:
    from shared.documents.fetching import Address

    header = _header(source)
    stated = _KINDS.get(re.sub(r"[-_ ]", "", header[1].lower())) if header else None
    separator = (header and header[2]) or "\t"
    is_above_header = header is not None
    for number, line in source.lines():
        line = line.strip("\ufeff\x1a \t\n\xa0")
        if _HEADER.match(line):
            is_above_header = False
        elif _has_content(line) and not is_above_header:
            url = next(csv.reader([line[:10_000]], delimiter=separator))[0].strip()
            url = bare[1] if (bare := _BARE.fullmatch(url)) else url
            if not is_web_url(url):
                source.fail(f"{url[:100]!r} is not a web address: start it with https://", f"line {number}")
                continue
            kind = stated or _kind_of(url, source)
            if guard and kind != "original":
                guard.name(url)
            yield Address(kind, url)


def _kind_of(url: str, source: Source) -> "Kind":
    if told_by_address(url):
        return "memento"
    if "/timemap/" in url:
        return "timemap"
    return "original" if source.options.timegate or source.options.captured else "any"
