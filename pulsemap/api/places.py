"""`pulsemap.geoparse` and `pulsemap.geoparse_inputs`."""

import datetime
import os
import threading
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Unpack

from msgspec import Struct
from msgspec.structs import replace

from pulsemap.api.messages import FailureLog, warn
from pulsemap.api.options import (
    FilePath,
    Focus,
    Inputs,
    PlaceOptions,
    Strings,
    checked,
    is_missing,
    place_options,
    read_job,
)
from pulsemap.db import GazetteerAddress
from pulsemap.db.store.open_store import store_file
from pulsemap.jobs.geoparse import DocumentParser, Texts
from pulsemap.shared.config.arguments import PlaceArguments
from pulsemap.shared.documents import Document
from pulsemap.shared.geoparser import Mention
from pulsemap.shared.geoparser.areas import Bounds
from pulsemap.shared.geoparser.focus import resolve_focus
from pulsemap.shared.runtime.errors import ReportFailure, SetupError
from pulsemap.shared.text.dates import read_date
from pulsemap.shared.text.language import detect_language

_PARSERS_KEPT = 8


class DocumentPlaces(Struct):
    id: str
    title: str | None
    date: str | None
    file: str  # with `record`, it identifies the document even where two files use the same ids
    record: int
    places: list[Mention]


def geoparse(
    text: str | Document,
    *,
    lang: str | None = None,
    focus: Focus | None = None,
    date: str | int | datetime.date | None = None,
    within: Strings | None = None,
    corrections: FilePath | None = None,
    gazetteer: FilePath | None = None,
) -> list[Mention]:
    """Find the places that a text names, in order.

    Each has `.name`, `.lon`, `.lat`, `.country`, `.score`, and `.start` and `.end` in the text.

    Args:
        text: The text, or a document from `read`. A document's own language, focus and date win over the arguments.
        lang: The text's language, such as "fr". It is detected if left out.
        focus: Where the text was written, as a name or (longitude, latitude). Places near it are preferred.
        date: When it was written, such as 1855 or "1855-07-25".
        within: Give no place beyond these countries or continents, or beyond "50 km around Genève".
        corrections: A file of spellings that are never a place, or always one place.
        gazetteer: The file or PostgreSQL database of imported places.
    """
    if not isinstance(text, str | Document):
        if is_missing(text):
            return []
        raise TypeError(f"geoparse needs a text or a document, not {text!r:.60}")
    values = {
        "lang": lang,
        "focus": focus,
        "within": within,
        "corrections": corrections,
        "gazetteer": gazetteer,
    }
    arguments = checked(
        PlaceArguments, {key: value for key, value in values.items() if not is_missing(value)}
    )
    parser = _reused_parser(arguments)
    document = Document(id="", text=text) if isinstance(text, str) else text
    document = replace(
        document,
        lang=document.lang or arguments.lang or detect_language(document.text),
        date=document.date or _iso_date(date),
    )
    prepared = parser.prepare([document], resolve_focus(parser.geoparser, arguments.focus), warn)
    return parser.places(list(prepared))[0]


def geoparse_inputs(
    inputs: Inputs,
    *,
    jobs: int | None = None,
    on_failure: ReportFailure | None = None,
    **options: Unpack[PlaceOptions],
) -> Iterator[DocumentPlaces]:
    """Yield the places of each document in some inputs, using every core.

    Takes the arguments of `read`, and `focus`, `within`, `corrections` and `gazetteer` as `geoparse` does.
    """
    arguments, failures = checked(PlaceArguments, options), FailureLog(on_failure)
    parser = DocumentParser(*place_options(arguments))
    parser.check()
    job = read_job(inputs, arguments, jobs, failures)
    return failures.requiring_some(parser.map(partial(_document_places, parser), job))


def _document_places(parser: DocumentParser, texts: Texts) -> list[DocumentPlaces]:
    return [
        DocumentPlaces(text.id, text.title, text.date, text.file, text.record, places)
        for text, places in parser.texts_and_places(texts)
    ]


def _iso_date(date: str | int | datetime.date | None) -> str | None:
    try:
        return (
            None if is_missing(date) else read_date(str(date).removesuffix(".0"))
        )  # years with a gap are floats
    except ValueError as error:
        raise SetupError(str(error)) from None


def _reused_parser(arguments: PlaceArguments) -> DocumentParser:
    """Opening a geoparser takes far longer than parsing a sentence, so it is kept until one of its files changes."""
    files = (_file_state(arguments.corrections), _file_state(store_file(arguments.gazetteer)))
    owner = (os.getpid(), threading.get_ident())  # a geoparser serves one thread, and does not survive a fork
    return _parser(arguments.gazetteer, arguments.within, arguments.corrections, (files, owner))


@lru_cache(_PARSERS_KEPT)
def _parser(
    gazetteer: str | None, within: Bounds | None, corrections: Path | None, _key: object
) -> DocumentParser:
    return DocumentParser(GazetteerAddress(gazetteer), None, within, corrections)


def _file_state(path: Path | None) -> tuple[Path, int, int] | None:
    if path is None or not path.exists():
        return None
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns
