"""A segment is a stretch of rows in order of arrival, with its own texts, columns and index.

No file of a segment depends on a later row, so new geopulses change only the last segment.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from maps.folder import SiteFolder
from maps.index import write_index
from maps.packing import pack, pack_changes
from maps.rows import Row
from maps.vocabulary import Vocabulary

# A search opens every segment, while an update rewrites the index of one.
ROWS_PER_SEGMENT = 1 << 16
# A page of results may need one file for each card, while hosts limit the number of files.
CARDS_PER_FILE = 128

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")


def write_segment(rows: Sequence[Row], vocabulary: Vocabulary, folder: SiteFolder) -> str:
    """Write a segment's files, and return the name of the one that lists the others."""
    cards = [row.card for row in rows]
    searchable = (" ".join((card.content, *card.entities)) for card in cards)
    segment = {
        "cards": [
            folder.add_data("cards", cards[start : start + CARDS_PER_FILE])
            for start in range(0, len(cards), CARDS_PER_FILE)
        ],
        "index": write_index(searchable, vocabulary, folder),
        "placeCounts": pack([len(row.places) for row in rows]),
        "places": pack([place for row in rows for place in row.places]),
        "dates": pack_changes([_date_number(card.date[:10]) for card in cards]),
        "continuations": [(n, row.continues) for n, row in enumerate(rows) if row.continues is not None],
    }
    return folder.add_data("segment", segment)


@lru_cache(maxsize=1 << 16)
def _date_number(date: str) -> int:
    """1883-08-27 is 18830827, 1883 is 18830000, and no date is 0."""
    match = _DATE.match(date)
    return int("".join(match.groups("00"))) if match else 0
