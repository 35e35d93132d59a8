"""Geoparsing the documents that a job is given."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, TypeVar

from msgspec.json import encode

from pulsemap.bots.geoparsing.engines import Prefetching, open_engine
from pulsemap.db.download_advice import DownloadAdvice
from pulsemap.jobs.read import ReadJob, public_file
from pulsemap.shared.document_places.given_places import GivenMentions
from pulsemap.shared.document_places.place_finder import PlaceFinder
from pulsemap.shared.documents import Document
from pulsemap.shared.geo.point import Point
from pulsemap.shared.geoparser import Geoparser, Mention, ParseRequest, Reading
from pulsemap.shared.geoparser.diagnostics.missing import TextMisses, find_misses
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.runtime.errors import Failure, ReportFailure
from pulsemap.shared.runtime.parallel import parallel_map

Result = TypeVar("Result")
_LEAST_SIZE = 100  # what an empty text counts for, in characters
_BATCH = 100_000  # characters
_log = logging.getLogger(__name__)


class PreparedText(NamedTuple):
    """What a worker process needs of a document, with its focus resolved to a point."""

    id: str
    text: str
    lang: str | None
    focus: Point | None
    date: str | None
    title: str | None
    url: str | None
    given: GivenMentions | None  # the places that the source itself gives, in the title and the text
    file: str
    record: int


Texts = Sequence[PreparedText]


@dataclass
class DocumentParser(PlaceFinder):
    _: KW_ONLY
    engine: str = "pulsemap"
    postgis: str | None = None
    tables: Sequence[str] = ()
    overpass: str | None = None

    def map(self, work: Callable[[Texts], list[Result]], job: ReadJob) -> Iterator[Result]:
        """Apply `work` to batches of the job's documents, on its workers, and yield the results in order."""
        errors: list[Exception] = []
        texts = _until_error(self.prepare(job.documents(), self.default_focus, job.report), errors)
        results = parallel_map(job.workers)(work, self._prefetched(batches(texts, _BATCH, _size)), _cost)
        return self._finished(chain.from_iterable(results), errors)

    def places(self, texts: Texts) -> list[list[Mention]]:
        passages = [ParseRequest(each.text, each.lang, each.focus, each.date) for each in texts]
        return list(map(self._final_places, texts, self.geoparser.read_all(passages)))

    def texts_and_places(self, texts: Texts) -> list[tuple[PreparedText, list[Mention]]]:
        return list(zip(texts, self.places(texts), strict=True))

    def misses(self, texts: Texts) -> list[TextMisses]:
        return [
            find_misses(self.geoparser, each.text, places, lang=each.lang, focus=each.focus, date=each.date)
            for each, places in self.texts_and_places(texts)
        ]

    def json_lines(self, texts: Texts) -> list[bytes]:
        return [encode({"id": each.id, "places": places}) for each, places in self.texts_and_places(texts)]

    def explained_json_lines(self, texts: Texts) -> list[bytes]:
        lines = []
        for each, places in self.texts_and_places(texts):
            explanations = self.geoparser.explain(each.text, lang=each.lang, focus=each.focus, date=each.date)
            lines.append(encode({"id": each.id, "places": places, "explanations": explanations}))
        return lines

    def prepare(
        self, documents: Iterable[Document], default_focus: Point | None, report: ReportFailure
    ) -> Iterator[PreparedText]:
        locate = lru_cache(self.geoparser.locate)
        beyond = 0
        for document in documents:
            own = locate(document.focus) if isinstance(document.focus, str) else document.focus
            if document.focus and not own:
                reason = (
                    f"the focus {document.focus!r} is not in the gazetteer (the record was read without it)"
                )
                report(Failure(f"{document.file}, record {document.record}", reason))
            if given := self.given_mentions(document):
                beyond += given.outside_area_count
            yield PreparedText(
                document.id,
                document.text,
                document.lang,
                own or default_focus,
                document.date,
                document.title,
                document.url,
                given,
                public_file(document),
                document.record,
            )
        if beyond:
            _log.info("Left out: %s of the inputs' own places, beyond the area.", f"{beyond:,}")

    def _final_places(self, text: PreparedText, reading: Reading) -> list[Mention]:
        found = reading.mentions
        self._advice.note(text.text, found, text.lang)
        if text.given:
            start = len(text.title or "") + 1
            found = text.given.between(start, start + len(text.text)).mentions(text.text, found)
        return self.geoparser.apply_decisions(text.text, None, found)

    @cached_property
    def _advice(self) -> DownloadAdvice:
        return DownloadAdvice(self.geoparser, self.gazetteer.store)

    def _finished(self, results: Iterator[Result], errors: list[Exception]) -> Iterator[Result]:
        yield from results
        if errors:
            raise errors[0]
        if self.engine == "pulsemap":  # the texts that this process parsed are sample enough for the advice
            self._advice.show()

    def _open(self) -> Geoparser:
        return open_engine(super()._open(), self, self.gazetteer.store)

    def _prefetched(self, batched: Iterable[Texts]) -> Iterator[Texts]:
        """Ask Overpass for a whole batch, and from this process alone. The workers find its replies in the cache."""
        for batch in batched:
            if self.overpass and isinstance(self.geoparser, Prefetching):
                self.geoparser.prefetch((text.text, text.focus) for text in batch)
            yield batch


def _until_error(texts: Iterable[PreparedText], errors: list[Exception]) -> Iterator[PreparedText]:
    """Set an error aside, so that the documents before it are not lost with their unfinished batch."""
    try:
        yield from texts
    except Exception as error:
        errors.append(error)


def _size(text: PreparedText) -> int:
    return len(text.text) + _LEAST_SIZE


def _cost(texts: Texts) -> int:
    return sum(map(_size, texts))
