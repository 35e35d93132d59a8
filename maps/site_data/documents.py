"""Write what the page needs to read a document in order: where its passages are, and the text of the unplaced ones.

Unplaced passages have segments of their own, outside the search index and every count.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest, xxh3_128

from pulsemap.maps.build_record import code_digest
from pulsemap.maps.folder import SiteFolder
from pulsemap.maps.input.rows import FeatureRow
from pulsemap.maps.search.index import Shard
from pulsemap.maps.site_data.summaries import SiteTotals
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.storage.unplaced_passages import UnplacedPassage, read_unplaced, unplaced_path

# Opening a document loads one shard of each segment, and a page of it one or two files of text.
_PASSAGES_PER_SHARD = 3000
_TEXTS_PER_FILE = 128
_UNPLACED_PER_SEGMENT = 40_000

_Position = tuple[str, int, int]  # a document's id, a row of the segment, and that passage's number


class _UnplacedSummary(msgspec.Struct):
    entry: bytes  # the segment's entry in the directory of unplaced passages, as JSON
    files: list[str]


def write_document_index(rows: Sequence[FeatureRow], folder: SiteFolder) -> tuple[list[Shard], bytes]:
    """Write a segment's index of documents. Return its shards, and the hashes of the documents' ids."""
    positions = [
        (_document_id(card.account, card.document), number, card.passage or 0)
        for number, row in enumerate(rows)
        if (card := row.card).document and card.key and not card.event
    ]
    hashes = {xxh3_64_intdigest(document.encode()) for document, _, _ in positions}
    return _write_shards(positions, folder), np.array(sorted(hashes), "<u8").tobytes()


def write_unplaced_passages(
    sources: Mapping[int, Path], totals: SiteTotals, folder: SiteFolder, check_stop: Callable[[], None]
) -> str:
    """Write the unplaced passages that go with these sources, by number. Return the name of their directory."""
    directory = []
    code = code_digest().encode()
    for batch in batches(_passages_of_mapped_documents(sources, totals), _UNPLACED_PER_SEGMENT):
        check_stop()
        digest = xxh3_128(code + msgspec.msgpack.encode(batch)).hexdigest()
        summary = folder.read_summary(digest, _UnplacedSummary)
        if summary is None or not folder.reuse(summary.files):
            summary = _write_segment(batch, folder)
            folder.add_summary(digest, summary)
        directory.append(msgspec.Raw(summary.entry))
    return folder.add_data("directory", directory)


def _document_id(account: str | None, document: str) -> str:
    """The account is part of the id, so that nobody can add a passage to a document by replying to it."""
    return f"{account or ''}/{document}"


def _passages_of_mapped_documents(
    sources: Mapping[int, Path], totals: SiteTotals
) -> Iterator[UnplacedPassage]:
    """Skip the documents that have no dot, since the GeoJSON may be newer than the passages, or filtered by hand."""
    mapped = set(np.frombuffer(totals.document_hashes, "<u8").tolist())
    for source, path in sources.items():
        try:
            for passage in read_unplaced(path):
                if source:
                    passage.document = f"{source + 1}:{passage.document}"  # as in rows.py
                if xxh3_64_intdigest(_document_id(passage.account, passage.document).encode()) in mapped:
                    yield passage
        except (OSError, ValueError) as error:
            totals.problems.unreadable[source] = (
                f"{unplaced_path(path).name} beside it cannot be read ({error})"
            )


def _write_segment(passages: Sequence[UnplacedPassage], folder: SiteFolder) -> _UnplacedSummary:
    texts = [
        folder.add_data("texts", [(each.content, each.lang, each.warning) for each in batch])
        for batch in batches(passages, _TEXTS_PER_FILE)
    ]
    shards = _write_shards(
        ((_document_id(each.account, each.document), row, each.passage) for row, each in enumerate(passages)),
        folder,
    )
    entry = {"documents": shards, "textsPerFile": _TEXTS_PER_FILE, "texts": texts}
    return _UnplacedSummary(msgspec.json.encode(entry), [*texts, *(shard.file for shard in shards)])


def _write_shards(positions: Iterable[_Position], folder: SiteFolder) -> list[Shard]:
    """Write the documents in the order of their ids, each with its rows and passage numbers by turns."""
    documents: defaultdict[str, list[int]] = defaultdict(list)
    for document, row, passage in positions:
        documents[document] += row, passage
    return [
        Shard(batch[0][0], folder.add_data("documents", dict(batch)))
        for batch in batches(sorted(documents.items()), _PASSAGES_PER_SHARD, lambda item: len(item[1]) // 2)
    ]
