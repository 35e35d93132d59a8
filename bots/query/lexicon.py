"""A file of terms, as an editor or a spreadsheet saves it."""

import re
from pathlib import Path

from bots.query.question import Term, read_term
from bots.query.words import WORD
from shared.documents.decoding import identify
from shared.documents.limits import too_large
from shared.errors import SetupError

_LARGEST = 2**20
_SEPARATOR = re.compile(r"[,;\t]")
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
    terms: list[Term] = []
    for number, line in enumerate(_text_of(path).splitlines(), 1):
        cells = [] if line.lstrip().startswith("#") else _SEPARATOR.split(line)
        try:
            terms += (read_typed_term(cell.strip('" ')) for cell in cells if WORD.search(cell))
        except ValueError as error:
            raise SetupError(f"{path}, line {number}: {error}.") from None
    if terms[1:] and path.suffix.lower() in (".csv", ".tsv") and terms[0].label.lower() in _HEADINGS:
        del terms[0]
    if not terms:
        raise SetupError(f"{path} has no terms. Write a word or phrase on each line.")
    return terms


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
