"""Reading inputs into finished documents, in order and in parallel."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby

from pulsemap.shared.documents.feeds.repeats import SeenEntries
from pulsemap.shared.documents.inputs.arguments import Input, find_inputs
from pulsemap.shared.documents.model import Document
from pulsemap.shared.documents.ocr.recurring_text import RecurringText
from pulsemap.shared.documents.options import Options
from pulsemap.shared.documents.pages.skipped import NO_TEXT, Skipped, drop_skipped
from pulsemap.shared.documents.streams.source import describe_error
from pulsemap.shared.documents.streams.tasks import Piece, Task
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.runtime.errors import Failure, ReportFailure
from pulsemap.shared.runtime.parallel import Workers, parallel_map
from pulsemap.shared.text.language import detect_language, normalise_language
from pulsemap.shared.web.urls import clean_links, is_web_url, link_cleaner, without_secrets

_STEPS_PER_STAGE = 500

Outcome = Document | Failure
Step = Input | Piece | Failure
_END_OF_BATCH = Input("")


def read_documents(
    arguments: Iterable[str], report: ReportFailure, options: Options | None = None, jobs: Workers = None
) -> Iterator[Document]:
    seen = SeenEntries()
    for _, outcomes in read_inputs(find_inputs(arguments, report), options or Options(), jobs):
        yield from filter(seen.is_new, documents_among(outcomes, report))


def read_inputs(
    inputs: Iterable[Input], options: Options, jobs: Workers = None, recurring: RecurringText | None = None
) -> Iterator[tuple[Input, Iterator[Outcome]]]:
    """Yield each input with its documents and failures. Later inputs are read ahead, to keep all cores busy."""
    lang = normalise_language(options.lang) if options.lang else None
    planned = (step for found in inputs for step in steps_of(found, options))
    # Small files pass through each stage by the hundred. One by one, the tables of the encoding detector and of the
    # language detector would keep pushing each other, and the caller's code, out of the processor's cache.
    work = (step for batch in batches(planned, _STEPS_PER_STAGE, _weight) for step in (*batch, _END_OF_BATCH))
    results = chain.from_iterable(parallel_map(jobs)(partial(run_step, lang), work, cost_of_step))
    done = (list(batch) for is_end, batch in groupby(results, _is_end_of_batch) if not is_end)
    current: Input

    def input_of(step: Outcome | Input) -> Input:
        nonlocal current
        if isinstance(step, Input):
            current = step
        return current

    kept = drop_skipped(chain.from_iterable(done), keeps_repeats=options.keeps_repeats)
    for found, steps in groupby(map((recurring or RecurringText()).marked, kept), input_of):
        yield found, (step for step in steps if not isinstance(step, Input))


def documents_among(outcomes: Iterable[Outcome], report: ReportFailure) -> Iterator[Document]:
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            report(outcome)
        else:
            yield outcome


def steps_of(found: Input, options: Options) -> Iterator[Step]:
    """Yield the input itself, then the steps of reading it, which any process can run with `run_step`."""
    yield found
    failures: list[Failure] = []
    for piece in found.pieces(failures.append, options):
        if failures:
            yield from failures
            failures.clear()
        yield piece
    yield from failures


def cost_of_step(step: Step) -> int:
    """A document counts as free, since sending it to a worker takes about as long as detecting its language."""
    return step.cost if isinstance(step, Task) else 0


def run_step(lang: str | None, step: Step) -> list[Outcome | Input]:
    if isinstance(step, Document):
        return [_finish_document(step, lang)]
    if not isinstance(step, Task):
        return [step]
    outcomes: list[Outcome | Input] = []
    try:
        for document in step.read(outcomes.append):
            document.file = document.file or step.file
            outcomes.append(_finish_document(document, lang))
    except Exception as error:
        outcomes.append(Failure(step.where, describe_error(error)))
    return outcomes or [Skipped(step.where, NO_TEXT)]


def _weight(step: Step) -> int:
    """A step that may have taken a download ends its batch, so that nothing is fetched long before it is needed."""
    if isinstance(step, Document):
        return 1 + len(step.text) // 1000
    return 1 if isinstance(step, Input) and step.stamp else _STEPS_PER_STAGE


def _is_end_of_batch(step: Outcome | Input) -> bool:
    return isinstance(step, Input) and not step.name


def _finish_document(document: Document, lang: str | None) -> Document:
    document.lang = document.lang or lang or detect_language(document.text)
    _remove_secrets(document)
    return document


def _remove_secrets(document: Document) -> None:
    clean = link_cleaner(document.file)
    # A page's own address was fetched. A record's or a feed entry's is only a link.
    was_fetched = (
        document.captured or document.capture or (document.permanent_id and not document.is_feed_entry)
    )
    clean_address = without_secrets if was_fetched else clean
    url = document.url and clean_address(document.url)
    if is_web_url(document.id):
        document.id = url if url and document.id == document.url else clean_address(document.id)
    document.url = url
    document.text = clean_links(document.text, clean)
    document.title = document.title and clean_links(document.title, clean)
    document.chapter = document.chapter and clean_links(document.chapter, clean)
    document.publication = document.publication and clean_links(document.publication, clean)
