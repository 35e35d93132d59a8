"""One's own places as CSV or TSV."""

import csv
from collections.abc import Iterator
from itertools import islice

from db.imports.formats.own import Row, field_of, fields_of, own_place, read_point
from shared.documents.headers import TITLE_ROWS
from shared.documents.source import Source, UnreadableError, explain

_SEPARATORS = ",;\t|"
_NEEDED = {"name", "lon", "lat"}


def read_table(source: Source, source_name: str) -> Iterator[Row]:
    lines = (line for _, line in source.lines())
    header_line, separator, headings = _find_header(lines)
    fields = fields_of(headings)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    number = header_line + 1
    try:
        for cells in rows:
            where, number = f"line {number}", header_line + rows.line_num + 1
            if "".join(cells).strip("\x1a \t\xa0") and not _is_header(cells):
                try:
                    _check_width(cells, len(fields), separator)
                    row = {field: cell for field, cell in zip(fields, cells, strict=False) if field}
                    yield (
                        where,
                        own_place(source_name, row, read_point(row.get("lon", ""), row.get("lat", ""))),
                    )
                except UnreadableError as error:
                    source.fail(explain(error), where)
    except csv.Error as error:
        source.fail(
            f'broken quoting ({error}): close the quote, and write a quote within as ""', f"line {number}"
        )


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    first = fault = ""
    for number, line in enumerate(islice(lines, TITLE_ROWS), 1):
        first = first or line.strip()
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:10_000].lstrip("\ufeff")], delimiter=separator, skipinitialspace=True)
            )
            if _is_header(cells):
                return number, separator, cells
            if len(missing := _NEEDED - set(map(field_of, cells))) == 1:
                fault = fault or f"line {number} has no column named {missing.pop()!r}: add or rename one"
    if fault:
        raise UnreadableError(fault)
    raise UnreadableError(
        "not an OpenStreetMap extract, a GeoNames dump, GeoJSON, "
        f"or a table with the columns name, lon and lat. It starts with {first[:80]!r}"
    )


def _is_header(cells: list[str]) -> bool:
    return {field_of(cell) for cell in cells if cell.lstrip()[:1].isalpha()} >= _NEEDED


def _check_width(cells: list[str], width: int, separator: str) -> None:
    if any(map(str.strip, cells[width:])):
        raise UnreadableError(
            f"{len(cells)} cells under {width} headings: put quotes around a value that contains {separator!r}"
        )
