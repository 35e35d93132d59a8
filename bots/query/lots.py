"""Reading inputs into lots: runs of documents that no filter or table tells apart, cut into words."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from bots.query.words import Landmark, composed, tokenise
from shared.batches import batches
from shared.cores import Workers, spread_over
from shared.digest import digest
from shared.documents import Document, Input, Options
from shared.documents.reading import Step, cost_of_step, steps_of, take_step
from shared.documents.sifting import sift
from shared.errors import Failure
from shared.web.selection import comparable
from shared.web.urls import hide_secrets, is_web_url

Result = TypeVar("Result")
FULL_CONFIDENCE = 1000  # whole numbers give the same sum in any order
_BATCH = 100_000  # microseconds
_CHARACTERS_A_MICROSECOND = 8


class Facets(Struct, frozen=True, array_like=True, gc=False):
    date: str | None
    lang: str | None
    paper: str | None
    publication: str | None
    issue: str | None
    capture: int | None  # the same for captures of one address with the same text
    is_fetched: bool


class Lot(Struct, array_like=True, gc=False):
    facets: Facets
    documents: int = 0
    words: int = 0
    rated: int = 0  # the words of those documents that have an OCR confidence
    confidence: int = 0  # summed over these words
    first: int = 0  # the number of its first document on a shelf


class Entry(Struct, array_like=True, gc=False):
    """A document as it is searched: its text opens with its title."""

    document: Document
    landmarks: list[Landmark]


decode_entry = Decoder(Entry).decode


class ReadLot(NamedTuple):
    lot: Lot
    tokens: list[str]  # for each document
    entries: list[bytes]


Read = Input | Failure | ReadLot  # an input comes before what it gives


def read_lots(
    inputs: Iterable[Input], options: Options, workers: Workers, then: Callable[[list[Read]], list[Result]]
) -> Iterator[Result]:
    """`then` is given a batch of them, in the process that read it."""
    cost = partial(_cost, options.lang)
    # An input's list of files need not travel.
    steps = (
        Input(step.name, step.stamp) if isinstance(step, Input) else step
        for found in inputs
        for step in steps_of(found, options)
    )
    done = spread_over(workers)(
        partial(_read_batch, options.lang, then),
        batches(steps, _BATCH, cost),
        lambda batch: sum(map(cost, batch)),
    )
    return sift(chain.from_iterable(done))


def _cost(lang: str | None, step: Step) -> int:
    size = len(step.text) if isinstance(step, Document) else 0
    return 20 + size // _CHARACTERS_A_MICROSECOND + cost_of_step(lang, step)


def _read_batch(
    lang: str | None, then: Callable[[list[Read]], list[Result]], steps: list[Step]
) -> list[Result]:
    read: list[Read] = []
    outcomes = chain.from_iterable(take_step(lang, step) for step in steps)
    for facets, run in groupby(outcomes, lambda outcome: isinstance(outcome, Document) and _facets(outcome)):
        if facets:
            read.append(_lot_of(facets, (each for each in run if isinstance(each, Document))))
        else:
            read += (each for each in run if not isinstance(each, Document))
    return then(read)


def _facets(document: Document) -> Facets:
    capture = None
    if document.captured and document.url and not document.is_feed_entry:
        capture = digest(comparable(document.url), document.title, document.text)
    is_fetched = is_web_url(document.file)
    return Facets(
        document.date,
        document.lang,
        document.paper,
        document.publication,
        document.issue,
        capture,
        is_fetched,
    )


def _lot_of(facets: Facets, documents: Iterable[Document]) -> ReadLot:
    read = ReadLot(lot := Lot(facets), [], [])
    for document in islice(documents, None if facets.capture is None else 1):  # the rest are repeats
        text = composed(document.text)
        if document.title and not document.text.startswith(f"{document.title}\n"):
            text = f"{composed(document.title)}\n\n{text}"
        tokens, landmarks = tokenise(text)
        file = hide_secrets(document.file.encode(errors="replace").decode())
        read.tokens.append(tokens)
        read.entries.append(encode(Entry(replace(document, text=text, file=file), landmarks)))
        words = landmarks[-1][0]
        lot.documents += 1
        lot.words += words
        if document.confidence is not None:
            lot.rated += words
            lot.confidence += words * round(document.confidence * FULL_CONFIDENCE)
    return read
