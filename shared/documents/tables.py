"""What tables have in common, be they of texts or of places: a header, and rows under it."""

import csv
from collections import deque
from collections.abc import Iterator

from shared.documents import limits
from shared.documents.records import FIELDS, field_name
from shared.documents.source import UnreadableError

TITLE_ROWS = 30  # how far down the header may be
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # in a table of one column, commas belong to the text


def header_score(names: list[str]) -> tuple[bool, int]:
    """Highest for the row that is most like a header."""
    return "text" in names, len(FIELDS.intersection(names))


def check_header(names: list[str], written: str) -> None:
    if "text" not in names:
        raise UnreadableError(
            f"no column is named 'text' in {written[:200]!r}: give that name to the one to read"
        )
    for name in sorted(FIELDS):
        if names.count(name) > 1:
            raise UnreadableError(f"more than one column is named {name!r}: rename all but one")


def is_empty(cells: list[str]) -> bool:
    return not any(cell.strip("\x1a \t\n\xa0") for cell in cells)


def is_record(cells: list[str], names: list[str]) -> bool:
    """Not an empty row, nor the header again: tables joined end to end keep theirs."""
    if is_empty(cells):
        return False
    return field_name(cells[0]) != names[0] or list(map(field_name, cells)) != names


def rows_in(
    lines: Iterator[tuple[int, str]], separator: str, width: int, *, is_padded: bool
) -> Iterator[tuple[str, list[str] | UnreadableError]]:
    """Each row's place, with its cells or what is wrong with it."""
    csv.field_size_limit(limits.MAX_RECORD_SIZE)
    for number, cells in _rows(lines, separator, is_padded):
        if isinstance(cells, list) and any(map(str.strip, cells[width:])):
            fix = f"put quotes around a cell that contains {separator!r}"
            cells = UnreadableError(f"{len(cells)} cells under {width} headings: {fix}")
        yield f"line {number}", cells


def _rows(
    lines: Iterator[tuple[int, str]], separator: str, is_padded: bool
) -> Iterator[tuple[int, list[str] | UnreadableError]]:
    """Each row with its first line's number. The lines that a stray quote swallowed are read again."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def supply() -> Iterator[str]:
        while numbered := again.popleft() if again else next(lines, None):
            taken.append(numbered)
            yield numbered[1]

    while True:
        try:
            for cells in csv.reader(supply(), delimiter=separator, skipinitialspace=is_padded, strict=True):
                yield taken[0][0], cells
                taken.clear()
        except csv.Error as error:
            (number, line), *swallowed = taken
            taken.clear()
            again.extendleft(reversed(swallowed))
            if separator in ("\t", NO_SEPARATOR):  # these are often written without any quoting
                yield number, line.removesuffix("\n").split(separator)
            else:
                fix = 'close the quote, and write a quote within a cell as ""'
                yield number, UnreadableError(f"broken quoting ({error}): {fix}")
        else:
            return
