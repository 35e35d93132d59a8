"""A file of terms, as an editor or a spreadsheet saves it."""

import re
from pathlib import Path

from bots.query.question import Term, read_term
from bots.query.words import WORD
from shared.documents.decoding import identify
from shared.documents.limits import too_large
from shared.errors import SetupError

_LARGEST = 2**20
_Row = tuple[int, list[str]]  # a line's number and cells
_CELL = re.compile(r'(?:^|(?<=[,;\t]))(?: *"[^"]*"|[^,;\t]*)')  # the three separators may be mixed
_NO_TERMS = re.compile(r"\s*(?:#|```|sep=.$)")
_TITLE_ROWS = 6
_UNDECODED = re.compile(r"[\ud800-\udfff]")
_HEADINGS = frozenset({"term", "terms", "keyword", "keywords"})


def read_typed_term(text: str) -> Term:
    if _UNDECODED.search(text):
        raise ValueError("it has a broken character: set the terminal to UTF-8")
    if "*" in text:
        raise ValueError(f"{text[:40]!r} is a pattern, and terms are words. For endings, use --match stem")
    return read_term(text)


def read_lexicon(path: Path) -> list[Term]:
    """Terms are parted by lines, commas, semicolons or tabs. A line that starts with # is a comment."""
    lines = enumerate(_text_of(path).splitlines(), 1)
    rows = [(number, _CELL.findall(line)) for number, line in lines if not _NO_TERMS.match(line)]
    terms: list[Term] = []
    for number, cells in _under_heading(rows) if path.suffix.lower() in (".csv", ".tsv") else rows:
        try:
            terms += (read_typed_term(cell.strip('" ')) for cell in cells if WORD.search(cell))
        except ValueError as error:
            raise SetupError(f"{path}, line {number}: {error}.") from None
    if not terms:
        raise SetupError(f"{path} has no terms. Write a word or phrase on each line.")
    return terms


def _under_heading(rows: list[_Row]) -> list[_Row]:
    """A table's column of terms, if it names one."""
    for index, (_, headings) in enumerate(rows[:_TITLE_ROWS]):
        for column, heading in enumerate(headings):
            if heading.strip('" ').lower() in _HEADINGS:
                return [(number, cells[column : column + 1]) for number, cells in rows[index + 1 :]]
    return rows


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST + 1)
    except OSError as error:
        raise SetupError(f"cannot read the lexicon {path}: {error.strerror}") from None
    if len(content) > _LARGEST:
        raise SetupError(f"the lexicon {path} is {too_large(_LARGEST)}. Split it.")
    encoding = identify(content).encoding
    if encoding is None:
        raise SetupError(f"the lexicon {path} is not text. Save it as plain text, with a term on each line.")
    return content.decode(encoding, "replace").lstrip("\ufeff")
