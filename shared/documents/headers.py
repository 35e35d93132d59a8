"""The row that names a table's columns."""

from shared.documents.records import FIELDS, field_name
from shared.documents.source import UnreadableError

TITLE_ROWS = 30  # how far down it may be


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


def is_record(cells: list[str], names: list[str]) -> bool:
    """Not an empty row, nor the header again: tables joined end to end keep theirs."""
    if not any(cell.strip("\x1a \t\n\xa0") for cell in cells):
        return False
    return field_name(cells[0]) != names[0] or list(map(field_name, cells)) != names
