"""ALTO, PAGE, hOCR, ABBYY, Gale, Papers Past and TEI, a file at a time. Whole issues are found by `groups`."""

from collections.abc import Iterator

from shared.documents.ocr.kinds import kind_of
from shared.documents.source import Source
from shared.documents.tasks import Piece


def recognises(source: Source) -> bool:
    return kind_of(source.head) is not None


def read(source: Source) -> Iterator[Piece]:
    from shared.documents.ocr import loose

    if kind := kind_of(source.head):
        yield from loose.read(source, kind)
