"""Geoparsing the documents that a command is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.json import encode

from bots.cli.reading_options import Reading
from db import open_geoparser
from db.geoparsepy_engine import Prefetching, open_engine
from shared.batches import batches
from shared.connection_strings import may_be_a_connection_string
from shared.cores import Workers, spread_over
from shared.documents import Document, Options, read_documents
from shared.errors import Failure, ReportFailure
from shared.geo import Point
from shared.geoparser import Geoparser, Mention
from shared.geoparser.areas import Bounds
from shared.geoparser.focus import resolve_focus
from shared.progress import documents_counted

Result = TypeVar("Result")
_LEAST_SIZE = 100  # what an empty text counts for, in characters
_READ_AHEAD = 200_000  # characters, whose places are asked of Overpass at once


class Text(NamedTuple):
    id: str
    text: str
    lang: str | None
    focus: Point | None
    date: str | None
    title: str | None
    url: str | None


Texts = Callable[[Workers], Iterator[Text]]  # reads them


@dataclass
class Parser:
    """Its copy in another process opens a geoparser of its own."""

    gazetteer: str | None
    within: Bounds | None
    corrections: Path | None
    _: KW_ONLY
    engine: str = "pulsemap"
    postgis: str | None = None
    tables: Sequence[str] = ()
    overpass: str | None = None

    def __getstate__(self) -> dict[str, Any]:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        # A Spark executor works in a folder of its own.
        if self.gazetteer and not may_be_a_connection_string(self.gazetteer):
            state["gazetteer"] = str(Path(self.gazetteer).expanduser().absolute())
        return state | {"corrections": self.corrections and self.corrections.absolute()}

    @cached_property
    def geoparser(self) -> Geoparser:
        corrections = None
        if self.corrections:
            from shared.config.corrections import load_corrections

            corrections = load_corrections(self.corrections)
        chosen = open_engine(open_geoparser(self.gazetteer), self, self.gazetteer)
        return chosen.guided(self.within, corrections)

    def mentions(self, text: Text) -> tuple[str, list[Mention]]:
        return text.text, self.geoparser.parse(text.text, lang=text.lang, focus=text.focus, date=text.date)

    def line(self, text: Text) -> bytes:
        return encode({"id": text.id, "places": self.mentions(text)[1]})

    def explained_line(self, text: Text) -> bytes:
        explanations = self.geoparser.explain(text.text, lang=text.lang, focus=text.focus, date=text.date)
        return encode({"id": text.id, "places": self.mentions(text)[1], "explanations": explanations})

    def texts(
        self,
        inputs: Sequence[str],
        lang: str | None,
        focus: Point | str | None,
        report: ReportFailure,
        reading: Reading,
    ) -> Texts:
        def read(workers: Workers) -> Iterator[Text]:
            documents = read_documents(inputs, report, Options(lang, **reading), workers)
            return self._prefetched(self._focused(documents_counted(documents), focus, report))

        return read

    def _prefetched(self, texts: Iterator[Text]) -> Iterator[Text]:
        if self.overpass and isinstance(self.geoparser, Prefetching):
            for batch in batches(texts, _READ_AHEAD, _size):
                self.geoparser.prefetch((text.text, text.focus) for text in batch)
                yield from batch
        else:
            yield from texts

    def _focused(
        self, documents: Iterator[Document], focus: Point | str | None, report: ReportFailure
    ) -> Iterator[Text]:
        common_focus = resolve_focus(self.geoparser, focus)
        locate = lru_cache(self.geoparser.locate)
        for document in documents:
            own = locate(document.focus) if isinstance(document.focus, str) else document.focus
            if document.focus and not own:
                reason = (
                    f"the focus {document.focus!r} is not in the gazetteer (the record was read without it)"
                )
                report(Failure(f"{document.file}, record {document.record}", reason))
            yield Text(
                document.id,
                document.text,
                document.lang,
                own or common_focus,
                document.date,
                document.title,
                document.url,
            )


def on_all_cores(work: Callable[[Text], Result], texts: Texts, workers: Workers) -> Iterator[Result]:
    return spread_over(workers)(work, texts(workers), _size)


def _size(text: Text) -> int:
    return len(text.text) + _LEAST_SIZE
