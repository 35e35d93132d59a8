"""CSV and TSV, with whichever separator the header shows."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from shared.documents.model import Document
from shared.documents.records import FIELDS, Record, field_name, read_records
from shared.documents.source import Source, UnreadableError
from shared.documents.tables import (
    NO_SEPARATOR,
    SEPARATORS,
    TITLE_ROWS,
    check_header,
    header_score,
    is_record,
    rows_in,
)

_SUFFIXES = (".csv", ".tsv", ".tab")
_LONGEST_HEADING = 40


class _Header(NamedTuple):
    line: str
    separator: str
    names: list[str]


def recognises(source: Source) -> bool:
    if source.suffix in _SUFFIXES or source.content_type.startswith("text/csv"):
        return bool(source.opening)
    header = _find_header(source.opening)
    if header is None or source.opening.startswith("<"):
        return False
    if source.opening.startswith(header.line) and len(header.names) == 1:
        return source.suffix != ".txt"
    # Prose can have the word "text" between two commas, so it takes more to be a header.
    if len(FIELDS.intersection(header.names)) > 1:
        return max(map(len, header.names)) <= _LONGEST_HEADING
    return source.opening.startswith(header.line) and all(len(name.split()) <= 1 for name in header.names)


def read(source: Source) -> Iterator[Document]:
    header = _find_header(source.opening)
    if header is None:
        header = _Header(source.opening.partition("\n")[0], NO_SEPARATOR, [])
    check_header(header.names, header.line)
    return read_records(source, _records(source, header))


def _find_header(opening: str) -> _Header | None:
    candidates = [
        _Header(line, separator, names)
        for line in opening.split("\n")[:TITLE_ROWS]
        for separator in (NO_SEPARATOR, *SEPARATORS)
        if "text" in (names := _names_in(line, separator)) or len(FIELDS.intersection(names)) > 1
    ]
    return max(candidates, key=lambda header: header_score(header.names), default=None)


def _names_in(line: str, separator: str) -> list[str]:
    return [field_name(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _records(source: Source, header: _Header) -> Iterator[Record]:
    lines = source.lines()
    for _, line in lines:
        if line.strip("\ufeff \t\n") == header.line.strip():
            # The opening has lost any leading tab, and with it a first column without a name.
            header = header._replace(names=_names_in(line, header.separator))
            break
    is_padded = f"{header.separator} " in header.line
    for place, cells in rows_in(lines, header.separator, len(header.names), is_padded=is_padded):
        if isinstance(cells, UnreadableError):
            yield Record(place, cells)
        elif is_record(cells, header.names):
            yield Record(place, {"text": ""} | dict(zip(header.names, cells, strict=False)))
