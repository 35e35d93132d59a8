"""Write one segment's files, except its search index."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from pulsemap.maps.folder import SiteFolder
from pulsemap.maps.input.problems import BuildProblems
from pulsemap.maps.input.rows import UNDATED, FeatureRow, count_names, day_number, read_rows
from pulsemap.maps.input.sources import RawFeature
from pulsemap.maps.input.withheld_text import limit_text
from pulsemap.maps.search.segment_index import IndexedRows
from pulsemap.maps.site_data.documents import write_document_index
from pulsemap.maps.site_data.events import without_evidence, write_events
from pulsemap.maps.site_data.labels import count_listed_labels, labels_of
from pulsemap.maps.site_data.places import PlaceTable
from pulsemap.maps.site_data.posts import PostIndex, SegmentColumns, SegmentLabels, hash_posts
from pulsemap.maps.site_data.summaries import SegmentSummary
from pulsemap.maps.site_data.varints import pack, pack_lists, pack_runs
from pulsemap.shared.config.mapapp import SiteOptions

# A page of results may need one file for each card, while hosts limit the number of files.
CARDS_PER_FILE = 128
_FEATURES_BETWEEN_CHECKS = 2000


def write_segment(
    features: Sequence[RawFeature],
    places: PlaceTable,
    posts: PostIndex,
    folder: SiteFolder,
    options: SiteOptions,
    check_stop: Callable[[], None],
) -> tuple[SegmentSummary, IndexedRows]:
    """Return the summary, which still lacks the search index, and the rows to write that from."""
    known_places, problems = len(places), BuildProblems()
    rows = []
    for row in read_rows(_stoppable(features, check_stop), places, problems):
        if options.text != "full":
            limit_text(row, options)
        row.labels = labels_of(row.card)
        rows.append(row)
    hashes = hash_posts(rows)
    posts.mark_continuations(rows, hashes)

    days = [day_number(row.card.date) for row in rows]
    first_day = min(set(days) - {UNDATED}, default=UNDATED)
    continuations = [(n, row.continues) for n, row in enumerate(rows) if row.continues is not None]
    label_counts = count_listed_labels(rows)
    row_places = [row.places for row in rows]
    columns = folder.add_data("columns", SegmentColumns(pack_lists(row_places), pack_runs(days)))
    labels = folder.add_data("labels", _labels(rows, label_counts))
    cards = [
        folder.add_data("cards", [without_evidence(row.card) for row in rows[start : start + CARDS_PER_FILE]])
        for start in range(0, len(rows), CARDS_PER_FILE)
    ]
    check_stop()
    events = write_events(rows, folder, CARDS_PER_FILE)
    documents, document_hashes = write_document_index(rows, folder)
    folder.flush()
    summary = SegmentSummary(
        entry={
            "size": len(rows),
            "firstDay": first_day,
            "columns": columns,
            "labels": labels,
            "cardsPerFile": CARDS_PER_FILE,
            "cards": cards,
            "documents": documents,
            "events": events,
            "continuations": pack(list(chain.from_iterable(continuations))),
        },
        files=[
            columns,
            labels,
            *cards,
            *(each.file for each in documents),
            *(events.names if events else ()),
        ],
        rows=len(rows),
        events=events.count if events else 0,
        without_point=sum(row.continues is None and not row.card.places for row in rows),
        post_hashes=hashes,
        continuations=continuations,
        new_places=places.added_since(known_places),
        place_counts=Counter(chain.from_iterable(row_places)),
        name_counts=count_names(rows),
        place_ids=list(dict.fromkeys(chain.from_iterable(row.card.ids for row in rows))),
        label_counts=label_counts,
        day_counts=Counter(day for day, row in zip(days, rows, strict=True) if row.continues is None),
        problems=problems,
        document_hashes=document_hashes,
    )
    indexes_citations = options.text == "citations"
    return summary, IndexedRows(
        [row.card.citation or "" if indexes_citations else row.card.searched_text for row in rows],
        [tuple(row.labels.values()) for row in rows],
        [row.card.key or row.card.post for row in rows],
        [
            (day and day - first_day + 1, *its_places)
            for day, its_places in zip(days, row_places, strict=True)
        ],
    )


def _labels(rows: Sequence[FeatureRow], counts: Sequence[tuple[str, str, int]]) -> SegmentLabels:
    numbers = {key: number for number, (key, _, _) in enumerate(counts)}
    lists = pack_lists([[numbers[key] for key in row.labels if key in numbers] for row in rows])
    return SegmentLabels([spelling for _, spelling, _ in counts], lists)


def _stoppable(features: Sequence[RawFeature], check_stop: Callable[[], None]) -> Iterator[RawFeature]:
    """A review calls the build off at each decision, and needs the processor back at once."""
    for start in range(0, len(features), _FEATURES_BETWEEN_CHECKS):
        check_stop()
        yield from features[start : start + _FEATURES_BETWEEN_CHECKS]
