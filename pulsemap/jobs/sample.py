"""Choosing a few documents of a collection."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pulsemap.bots.curator.collection.items import CollectionItem
from pulsemap.bots.curator.collection.main_places import MainPlaceFinder
from pulsemap.bots.curator.sampling.context import StepContext
from pulsemap.bots.curator.sampling.plan import Step, needs_words, run_steps
from pulsemap.jobs.collection import CollectionJob
from pulsemap.shared.documents import Document
from pulsemap.shared.documents.filters import NO_MATCH_MESSAGE

_log = logging.getLogger(__name__)


@contextmanager
def sampled(
    job: CollectionJob, steps: Sequence[Step], places: MainPlaceFinder, seed: int
) -> Iterator[tuple[list[CollectionItem], Iterator[Document]]]:
    """The chosen rows of the list, and their documents, which are loaded only if they are asked for."""
    with job.collection(needs_words=needs_words(steps)) as collection:
        context = StepContext(collection, places, seed)
        chosen = run_steps(steps, context, collection.all_indices)
        if not len(chosen):
            _log.info(NO_MATCH_MESSAGE)
        yield context.items(chosen), collection.documents(chosen)
