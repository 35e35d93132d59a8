"""Cells of a table that a spreadsheet will not take for formulas."""

import re

_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def write_cell(text: str) -> str:
    """On one line, and behind an apostrophe if it opens like a formula."""
    text = " ".join(text.split())
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def read_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
