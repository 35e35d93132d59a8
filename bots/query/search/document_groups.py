"""Read and tokenise inputs into groups: consecutive documents that are the same to every filter and table."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, compress, count, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from pulsemap.bots.query.search.tokens import Checkpoint, normalise_text, tokenise
from pulsemap.shared.documents import Document, Input, Options, Outcome
from pulsemap.shared.documents.feeds.repeats import entry_digest
from pulsemap.shared.documents.pages.skipped import drop_skipped
from pulsemap.shared.documents.reader import Step, cost_of_step, run_step, steps_of
from pulsemap.shared.documents.streams.tasks import Task
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.runtime.errors import Failure
from pulsemap.shared.runtime.garbage_collection import gc_paused
from pulsemap.shared.runtime.parallel import Workers, parallel_map
from pulsemap.shared.storage.digest import digest
from pulsemap.shared.text.unicode import valid_unicode
from pulsemap.shared.web.capture_selection import normalise_url
from pulsemap.shared.web.urls import hide_secrets, is_web_url

Result = TypeVar("Result")
FULL_CONFIDENCE = 1000  # confidences are integers, so that their sum is the same in any order
_BATCH_COST = 100_000  # microseconds
_LEAST_COST, _DETECTING_COST = 20, 100  # microseconds
_CHARACTERS_PER_MICROSECOND = 8


class Facets(Struct, frozen=True, array_like=True, gc=False):
    date: str | None
    lang: str | None
    paper: str | None
    publication: str | None
    issue: str | None
    capture: int | None  # a digest that is equal for captures or feed entries with the same URL and text
    is_elsewhere: bool  # the document is on the web, or in a file that the input only lists


class DocumentGroup(Struct, array_like=True, gc=False):
    facets: Facets
    documents: int = 0
    words: int = 0
    rated: int = 0  # words in the documents that have an OCR confidence
    confidence: int = 0  # summed over those words
    first: int = 0  # the number of its first document in the segment or batch


class IndexedDocument(Struct, array_like=True, gc=False):
    """A document prepared for searching. Its text starts with its title."""

    document: Document
    landmarks: list[Checkpoint]  # the checkpoints from `tokenise`
    later_pages: list[tuple[int, str]]  # each page's start offset and number


decode_document = Decoder(IndexedDocument).decode


class TokenisedGroup(NamedTuple):
    group: DocumentGroup
    tokens: list[str]  # one string for each document
    encoded_documents: list[bytes]


ReadItem = Input | Failure | TokenisedGroup  # an input precedes its groups and failures


def read_groups(
    inputs: Iterable[Input],
    options: Options,
    workers: Workers,
    process: Callable[[list[ReadItem]], list[Result]],
) -> Iterator[Result]:
    """Read the inputs in parallel, and call `process` on each batch in the worker that read it."""
    cost = partial(_cost, options.lang)
    # An input's list of files is dropped, since the workers do not need it.
    steps = (
        Input(step.name, step.stamp) if isinstance(step, Input) else step
        for found in inputs
        for step in steps_of(found, options)
    )
    done = parallel_map(workers)(
        partial(_read_batch, options.lang, process),
        batches(steps, _BATCH_COST, cost),
        lambda batch: sum(map(cost, batch)),
    )
    return drop_skipped(chain.from_iterable(done))


def merge_adjacent(ordered: Iterable[tuple[int, DocumentGroup]]) -> dict[int, DocumentGroup]:
    """Merge adjacent groups that have equal facets, such as loose pages, into the first of them."""
    runs: dict[int, DocumentGroup] = {}
    run = None
    for order, group in ordered:
        if (
            run
            and run.facets == group.facets
            and run.first + run.documents == group.first
            and group.facets.capture is None
        ):
            run.documents += group.documents
            run.words += group.words
            run.rated += group.rated
            run.confidence += group.confidence
        else:
            run = runs[order] = group
    return runs


def _cost(lang: str | None, step: Step) -> int:
    if not isinstance(step, Document):
        return _LEAST_COST + cost_of_step(step)
    detecting = 0 if lang or step.lang else _DETECTING_COST
    return _LEAST_COST + detecting + len(step.text) // _CHARACTERS_PER_MICROSECOND


@gc_paused()
def _read_batch(
    lang: str | None, process: Callable[[list[ReadItem]], list[Result]], steps: list[Step]
) -> list[Result]:
    items: list[ReadItem] = []
    outcomes = ((_facets(outcome, step), outcome) for step in steps for outcome in run_step(lang, step))
    for facets, pairs in groupby(outcomes, itemgetter(0)):
        run: list[Any] = [outcome for _, outcome in pairs]
        items += [_tokenise_group(facets, run)] if facets else run
    return process(items)


def _facets(outcome: Outcome | Input, step: Step) -> Facets | None:
    if not isinstance(outcome, Document):
        return None
    capture = None
    if outcome.is_feed_entry:
        capture = entry_digest(outcome)
    elif outcome.captured and outcome.url:
        capture = digest(
            normalise_url(outcome.url), *filter(None, [outcome.article]), outcome.title, outcome.text
        )
    is_fetched = is_web_url(outcome.file) or (isinstance(step, Task) and "://" in step.where)
    is_elsewhere = is_fetched or outcome.listed is not None
    return Facets(
        outcome.date, outcome.lang, outcome.paper, outcome.publication, outcome.issue, capture, is_elsewhere
    )


def _tokenise_group(facets: Facets, documents: list[Document]) -> TokenisedGroup:
    tokenised = TokenisedGroup(group := DocumentGroup(facets), [], [])
    for document in documents[: None if facets.capture is None else 1]:  # the rest are repeats
        text = normalise_text(document.text)
        if document.title and not document.text.startswith(f"{document.title}\n"):
            text = f"{normalise_text(document.title)}\n\n{text}"
        tokens, checkpoints = tokenise(text)
        file = hide_secrets(valid_unicode(document.file))
        tokenised.tokens.append(tokens)
        kept = replace(document, text=text, file=file, later_pages=())
        tokenised.encoded_documents.append(
            encode(IndexedDocument(kept, checkpoints, _page_starts(text, document.later_pages)))
        )
        words = checkpoints[-1][0]
        group.documents += 1
        group.words += words
        if document.confidence is not None:
            group.rated += words
            group.confidence += words * round(document.confidence * FULL_CONFIDENCE)
    return tokenised


def _page_starts(text: str, later_pages: tuple[tuple[str, str], ...]) -> list[tuple[int, str]]:
    """Find where each later page starts. Letters are counted from the end, since the text's lines were rejoined."""
    letters = compress(count(len(text) - 1, -1), map(str.isalnum, reversed(text)))
    starts = []
    for page, lines in reversed(later_pages):
        if length := sum(map(str.isalnum, normalise_text(lines))):
            starts.append((next(islice(letters, length - 1, None), 0), page))
    return starts[::-1]
