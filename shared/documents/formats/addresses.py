"""A list of addresses: bare, or a column of Hypercane's TSV or of an Archive-It seed report."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from shared.documents.source import Source
from shared.documents.tasks import Piece
from shared.web.urls import is_web_url
from shared.web.wayback import told_by_address

if TYPE_CHECKING:
    from shared.documents.fetching import Address, Kind
    from shared.web.guard import Guard

_KINDS: "dict[str, Kind]" = {"urim": "memento", "urit": "timemap", "urir": "original", "seedurl": "original"}
_SOLE_HEADINGS = re.compile(r"(?:url|uri|link)s?")  # beside other columns, these are a table of records
_BARE = re.compile(r"""["<]?(https?://[^\s">]+)[">]?[,;]*""", re.IGNORECASE)
_TEXT_COLUMN = re.compile(r"\btext\b", re.IGNORECASE)
_SEPARATORS = "\t,;|"
_BLANKS = "\ufeff\x1a \n\xa0"
_TITLE_LINES = 10  # how far down the header may be
_LONGEST_LINE = 10_000


class _Header(NamedTuple):
    separator: str
    column: int
    kind: "Kind | None"


def recognises(source: Source) -> bool:
    lines = _first_lines(source)
    if lines and not _BARE.fullmatch(lines[0]) and _TEXT_COLUMN.search(lines[0]):
        return False
    if (header := _header(lines)) and header.kind:
        return True
    return sum(_BARE.fullmatch(line) is not None for line in lines) > (len(lines) - bool(header)) * 0.6


def read(source: Source) -> Iterator[Piece]:
    from shared.documents.fetching import Fetcher, open_client

    # A list that the operator keeps is as good as typed. One that was downloaded or unpacked is content.
    is_own = source.url is None and source.depth == 0
    with open_client(source.name, source.options) as client:
        addresses = _addresses(source, client.guard if is_own else None)
        yield from Fetcher(source, client).read(addresses, is_trusted=is_own)


def _first_lines(source: Source) -> list[str]:
    return [line.strip(_BLANKS) for line in source.opening.split("\n", 200)[:200] if _has_content(line)]


def _has_content(line: str) -> bool:
    return bool(line.strip(f'{_BLANKS}{_SEPARATORS}"')) and not line.lstrip().startswith("#")


def _header(lines: list[str]) -> _Header | None:
    above_addresses = takewhile(lambda line: "://" not in line, lines[:_TITLE_LINES])
    return next(filter(None, map(_as_header, above_addresses)), None)


def _as_header(line: str) -> _Header | None:
    if "://" in line or not re.search("(?i)ur[il]|link", line):
        return None
    for separator in _SEPARATORS:
        names = [re.sub(r"[-_\s]", "", cell.lower()) for cell in _cells(line, separator)]
        if "text" in names or max(map(len, names)) > 40:
            continue
        for column, name in enumerate(names):
            if name in _KINDS or (len(names) == 1 and _SOLE_HEADINGS.fullmatch(name)):
                return _Header(separator, column, _KINDS.get(name))
    return None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_LINE]], delimiter=separator, skipinitialspace=True))


def _addresses(source: Source, guard: "Guard | None") -> Iterator["Address"]:
    from shared.documents.fetching import Address

    header = _header(_first_lines(source))
    separator, column, stated = header or _Header("\t", 0, None)
    is_above_header, is_empty = header is not None, True
    for number, line in source.lines():
        line = line.strip(_BLANKS)
        if _as_header(line):
            is_above_header = False
        elif _has_content(line) and not is_above_header:
            is_empty = False
            url = "".join(_cells(line, separator)[column : column + 1]).strip()
            url = bare[1] if (bare := _BARE.fullmatch(url)) else url
            if not is_web_url(url):
                source.fail(f"{url[:100]!r} is not a web address: start it with https://", f"line {number}")
                continue
            kind = stated or _kind_of(url, source)
            if guard and kind != "original":
                guard.name(url)
            yield Address(kind, url)
    if is_empty:
        source.fail("the list has no addresses")


def _kind_of(url: str, source: Source) -> "Kind":
    if told_by_address(url):
        return "memento"
    if "/timemap/" in url:
        return "timemap"
    return "original" if source.options.timegate or source.options.captured else "any"
