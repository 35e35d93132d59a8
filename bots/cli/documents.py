"""Commands that print a line of JSON for each document."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import click

from bots.cli import options
from shared.errors import Failure
from shared.geo import Point

if TYPE_CHECKING:
    from shared.documents import Document


@click.command(epilog=options.INPUT_HELP)
@options.inputs
@options.lang
def read(inputs: tuple[str, ...], lang: str | None) -> None:
    """Print each document as a line of JSON."""
    from shared.documents import read_documents

    failures = options.Failures()
    _print_lines(map(_fields, read_documents(inputs, failures, lang=lang)))
    failures.exit()


@click.command(epilog=options.INPUT_HELP)
@options.inputs
@options.lang
@options.focus
@options.gazetteer
def geoparse(
    inputs: tuple[str, ...], lang: str | None, focus: Point | str | None, gazetteer: str | None
) -> None:
    """Print the places of each document as a line of JSON.

    Offsets count the code points of the document's text. A record's own language and focus win over the options.
    """
    from db import open_geoparser
    from shared.documents import read_documents
    from shared.geoparser.focus import resolve_focus

    geoparser = open_geoparser(gazetteer)
    common_focus = resolve_focus(geoparser, focus)
    locate = lru_cache(geoparser.locate)
    failures = options.Failures()

    def places(document: "Document") -> dict[str, Any]:
        own = locate(document.focus) if isinstance(document.focus, str) else document.focus
        if document.focus and not own:
            reason = f"the focus {document.focus!r} is not in the gazetteer (the record was read without it)"
            failures(Failure(f"{document.file}, record {document.record}", reason))
        found = geoparser.parse(
            document.text, lang=document.lang, focus=own or common_focus, date=document.date
        )
        return {"id": document.id, "places": found}

    _print_lines(map(places, read_documents(inputs, failures, lang=lang)))
    failures.exit()


def _fields(document: "Document") -> dict[str, Any]:
    always = {name: getattr(document, name) for name in ("id", "title", "text", "lang", "date", "url")}
    if_given = {name: getattr(document, name) for name in ("publication", "page", "focus")}
    return always | {name: value for name, value in if_given.items() if value}


def _print_lines(records: Iterable[dict[str, Any]]) -> None:
    from msgspec.json import encode

    for record in records:
        sys.stdout.buffer.write(encode(record) + b"\n")
    sys.stdout.buffer.flush()
