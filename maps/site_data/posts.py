"""Count each post once, in total and for each place and label, even if its rows are in different segments."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from pulsemap.maps.folder import SiteFolder
from pulsemap.maps.input.rows import FeatureRow
from pulsemap.maps.search.words import label_key
from pulsemap.maps.site_data.summaries import SegmentSummary
from pulsemap.maps.site_data.varints import Numbers, PackedLists

_NO_POST = 0


class SegmentColumns(msgspec.Struct):
    """What the page needs to put a segment's rows on the map and the timeline."""

    places: bytes
    days: tuple[bytes, bytes]


class SegmentLabels(msgspec.Struct):
    """What the page needs to count a segment's accounts and tags."""

    names: list[str]
    lists: bytes


def hash_posts(rows: Sequence[FeatureRow]) -> bytes:
    hashes = [xxh3_64_intdigest(post.encode()) if (post := row.card.post) else _NO_POST for row in rows]
    return np.array(hashes, dtype="<u8").tobytes()


class _WrittenSegment:
    def __init__(self, summary: SegmentSummary, first_row: int, folder: SiteFolder) -> None:
        self.first_row = first_row
        self.hashes, self.rows = np.unique(np.frombuffer(summary.post_hashes, "<u8"), return_index=True)
        self._files = summary.entry["columns"], summary.entry["labels"]
        self._folder = folder

    def keys(self, row: int) -> set[int | str]:
        """Return the place numbers and label keys of a row."""
        places, labels, names = self._lists
        row -= self.first_row
        return {*places[row], *(label_key(names[label]) for label in labels[row])}

    @cached_property
    def _lists(self) -> tuple[PackedLists, PackedLists, list[str]]:
        columns = self._folder.read_data(self._files[0], SegmentColumns)
        labels = self._folder.read_data(self._files[1], SegmentLabels)
        return PackedLists(columns.places), PackedLists(labels.lists), labels.names


class PostIndex:
    """The posts of the segments that are already written."""

    def __init__(self, folder: SiteFolder) -> None:
        self._folder = folder
        self._segments: list[_WrittenSegment] = []
        self._later_rows: defaultdict[int, list[int]] = defaultdict(list)
        self._row_count = 0

    def add(self, summary: SegmentSummary) -> None:
        if summary.rows:
            self._segments.append(_WrittenSegment(summary, self._row_count, self._folder))
        for row, post in summary.continuations:
            self._later_rows[post].append(self._row_count + row)
        self._row_count += summary.rows

    def has_any(self, hashes: bytes) -> bool:
        return bool((self._first_rows(hashes) < self._row_count).any())

    def mark_continuations(self, rows: Sequence[FeatureRow], hashes: bytes) -> None:
        """Mark a new segment's rows that continue an earlier post, and drop the places and labels that they repeat."""
        posts = self._first_rows(hashes)
        known: dict[int, set[int | str]] = {}
        for number in np.flatnonzero(posts != self._row_count + np.arange(len(rows))).tolist():
            row, post = rows[number], int(posts[number])
            if post not in known:
                known[post] = self._keys_of_post(post, rows)
            row.continues = post
            row.places = {place: name for place, name in row.places.items() if place not in known[post]}
            row.labels = {key: label for key, label in row.labels.items() if key not in known[post]}
            known[post].update(row.places, row.labels)

    def _first_rows(self, packed: bytes) -> Numbers:
        hashes = np.frombuffer(packed, "<u8")
        distinct, firsts, which = np.unique(hashes, return_index=True, return_inverse=True)
        firsts += self._row_count
        for segment in reversed(self._segments):
            at = np.searchsorted(segment.hashes, distinct).clip(max=len(segment.hashes) - 1)
            is_there = segment.hashes[at] == distinct
            firsts[is_there] = segment.first_row + segment.rows[at[is_there]]
        return np.where(hashes == _NO_POST, self._row_count + np.arange(len(hashes)), firsts[which])

    def _keys_of_post(self, post: int, new_rows: Sequence[FeatureRow]) -> set[int | str]:
        if post >= self._row_count:
            first = new_rows[post - self._row_count]
            return {*first.places, *first.labels}
        keys: set[int | str] = set()
        for row in (post, *self._later_rows.get(post, ())):
            segment = self._segments[bisect_right(self._segments, row, key=lambda each: each.first_row) - 1]
            keys |= segment.keys(row)
        return keys
