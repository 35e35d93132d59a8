"""Store a collection: texts in a temporary file, and only metadata and word ids in memory."""

from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import starmap
from tempfile import TemporaryFile
from typing import Self

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from pulsemap.bots.curator.collection.items import CollectionItem
from pulsemap.bots.curator.collection.word_counts import CollectionWords
from pulsemap.bots.curator.collection.word_ids import tokenise
from pulsemap.shared.documents import Document
from pulsemap.shared.messaging.document_to_pulse.cleanup import clean_text
from pulsemap.shared.text.iso_dates import first_day_number
from pulsemap.shared.text.unicode import valid_unicode

Indices = NDArray[np.intp]  # of documents, unless stated otherwise
Floats = NDArray[np.float64]

_DECODER = msgpack.Decoder(Document)
_DAYS_BC = 4_200_000  # more than any date lies before the year 1


class Collection:
    """Documents are addressed by index. Add them all before calling anything else."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs
        self.items: list[CollectionItem] = []
        self._texts = TemporaryFile()  # noqa: SIM115 - closed on leaving
        self._offsets = array("q", [0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._texts.close()

    def add(self, items: Iterable[tuple[CollectionItem, Document]]) -> Indices:
        first = len(self.items)
        for item, document in items:
            self._store(item, document)
        return np.arange(first, len(self.items))

    def add_all_and_tokenise(self, items: Iterable[tuple[CollectionItem, Document]]) -> None:
        """Add all the documents at once. Their words are found meanwhile, on the cores that reading leaves idle."""
        self.words = self._words_of(starmap(self._store, items))

    @property
    def all_indices(self) -> Indices:
        return np.arange(len(self.items))

    def document(self, index: int) -> Document:
        self._texts.seek(self._offsets[index])
        return _DECODER.decode(self._texts.read(self._offsets[index + 1] - self._offsets[index]))

    def documents(self, indices: Iterable[int]) -> Iterator[Document]:
        return map(self.document, indices)

    @cached_property
    def words(self) -> CollectionWords:
        return self._words_of(self.documents(range(len(self.items))))

    @cached_property
    def days(self) -> Indices:
        """Each document's date as a positive day number, or 0 if undated. A year or month counts as its first day."""
        dates = [item.date for item in self.items]
        days = {each: _DAYS_BC + first_day_number(each) for each in set(dates) if each}
        return np.array([days[each] if each else 0 for each in dates], dtype=np.intp)

    def _store(self, item: CollectionItem, document: Document) -> Document:
        self.items.append(item)
        document.listed = None
        document.file = valid_unicode(document.file)
        self._offsets.append(self._offsets[-1] + self._texts.write(msgpack.encode(document)))
        return document

    def _words_of(self, documents: Iterable[Document]) -> CollectionWords:
        tokenised = tokenise(map(text_with_title, documents), self.jobs)
        return CollectionWords(tokenised, [item.lang for item in self.items])


def text_with_title(document: Document) -> str:
    """Return the title and text. Lines are joined only in printed texts, since others do not need it."""
    is_printed = document.issue or "-\n" in document.text or "¬" in document.text
    text = clean_text(document.text) if is_printed else document.text
    return text if not document.title or text.startswith(document.title) else f"{document.title}\n{text}"
