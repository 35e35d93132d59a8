"""Handing a source to the reader of its format."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from shared.documents.containers import is_container, unpack
from shared.documents.formats import FORMATS
from shared.documents.source import Source, UnreadableError, explain
from shared.documents.tasks import Piece


class Format(Protocol):
    """What each module in `formats` provides."""

    def recognises(self, source: Source) -> bool:
        """Decide from the source's head, opening or suffix, without reading from it."""

    def read(self, source: Source) -> Iterator[Piece]:
        """Report a bad record through `source` and go on; raise only when nothing more can be read."""


def read_source(source: Source) -> Iterator[Piece]:
    try:
        if is_container(source):
            for member in unpack(source):
                yield from read_source(member)
        else:
            yield from _read_file(source)
    except Exception as error:
        source.fail(explain(error))


def _read_file(source: Source) -> Iterator[Piece]:
    if not source.stream.peek():
        raise UnreadableError("the file is empty")
    formats = (cast(Format, import_module(f"shared.documents.formats.{name}")) for name in FORMATS)
    reader = next(candidate for candidate in formats if candidate.recognises(source))
    has_documents = False
    for piece in reader.read(source):
        has_documents = True
        piece.file = piece.file or source.name
        yield piece
    if not has_documents and not source.has_failures and not source.may_be_empty:
        raise UnreadableError("the file holds no documents")
