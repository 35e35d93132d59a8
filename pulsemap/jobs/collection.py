"""Reading the collection that `sample`, `report` or `synthesize` works on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pulsemap.bots.curator.collection.items import CollectionItem, read_items
from pulsemap.bots.curator.collection.store import Collection
from pulsemap.jobs.read import NoDocumentsError
from pulsemap.shared.documents import Document, Options
from pulsemap.shared.documents.urls.listed_files import FILE_COLUMN
from pulsemap.shared.runtime.errors import ReportFailure, SetupError


@dataclass
class CollectionJob:
    inputs: tuple[str, ...]
    options: Options
    report: ReportFailure
    jobs: int | None = None
    out: Path | None = None
    own_files: list[Path | None] = field(default_factory=list)  # like `out`, these are never read as input

    def read(self, inputs: tuple[str, ...] = (), **changes: Any) -> Iterator[tuple[CollectionItem, Document]]:
        """Read the job's inputs, which must give a document, or else those named. `changes` are to the options."""
        options = replace(self.options, **changes)
        own_files = filter(None, [self.out, *self.own_files])
        checked: set[str | None] = {None}
        item = None
        for item, document in read_items(inputs or self.inputs, self.report, options, self.jobs, own_files):
            if (
                file := item.columns.get(FILE_COLUMN)
            ) not in checked:  # a list may point into the output file
                checked.add(file)
                require_no_input(self.out, [str(file)])
            yield item, document
        if not (item or inputs):  # an empty report must not replace a good one
            raise NoDocumentsError

    @contextmanager
    def collection(self, *, needs_words: bool = False) -> Iterator[Collection]:
        with Collection(self.jobs) as collection:
            if needs_words:
                collection.add_all_and_tokenise(self.read())
            else:
                collection.add(self.read())
            yield collection


def require_no_input(out: Path | None, inputs: Iterable[str]) -> None:
    if out and out.resolve() in {Path(each).resolve() for each in inputs}:
        raise SetupError(f"{out} is an input. Name another place with --out.")
