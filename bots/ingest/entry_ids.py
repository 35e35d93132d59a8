"""A lasting id for each entry of a feed, also where the publisher gives none, or gives one to several."""

import sqlite3
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bots.ingest.likeness import is_respelled, is_reworded
from shared.documents import Document
from shared.pulse import new_key

SCHEMA = """
    CREATE TABLE entry_ids (
        feed TEXT NOT NULL,
        id TEXT NOT NULL,
        content TEXT NOT NULL, -- a digest of the version last seen
        link TEXT,
        opening TEXT NOT NULL,
        PRIMARY KEY (feed, id)
    );
    CREATE INDEX entry_ids_by_content ON entry_ids (feed, content);
"""
_OPENING_LENGTH = 500
_RECENT = 200


class EntryIds:
    def __init__(self, database: sqlite3.Connection, feed: str) -> None:
        self._execute = database.execute
        self._feed = feed

    def identify(self, entries: Sequence[Document]) -> list[Document]:
        """The entries, each once, with an id of their own."""
        by_content = {_content(entry): entry for entry in entries}
        uses = Counter(entry.permanent_id for entry in by_content.values())
        ids = {content: known for content in by_content if (known := self._id_of(content))}
        taken = set(ids.values())
        for content, entry in by_content.items():
            if content not in ids:
                given = entry.permanent_id if uses[entry.permanent_id] == 1 else None
                ids[content] = self._id_for_changed(entry, given, taken) or content
                taken.add(ids[content])
                row = (self._feed, ids[content], content, entry.url, _opening(entry))
                self._execute("INSERT OR REPLACE INTO entry_ids VALUES (?, ?, ?, ?, ?)", row)
        return [
            replace(entry, id=ids[content], permanent_id=ids[content], has_own_id=True)
            for content, entry in by_content.items()
        ]

    def _id_for_changed(self, entry: Document, given: str | None, taken: set[str]) -> str | None:
        if given and entry.has_own_id and given not in taken:
            return given
        # A correction takes the place of an entry that is no longer in the feed as it was.
        is_alike = is_reworded if given else is_respelled
        recent = self._execute(
            "SELECT id, opening FROM entry_ids WHERE feed = ? AND link IS ? ORDER BY rowid DESC LIMIT ?",
            (self._feed, entry.url, _RECENT),
        ).fetchall()
        for known, opening in recent:
            if known not in taken and is_alike(opening, _opening(entry)):
                return str(known)
        # A link that earlier entries had is that of a section, and names no entry.
        return None if recent else given

    def _id_of(self, content: str) -> str | None:
        rows = self._execute("SELECT id FROM entry_ids WHERE feed = ? AND content = ?", (self._feed, content))
        return next((known for (known,) in rows), None)


def _content(entry: Document) -> str:
    return new_key(f"{entry.permanent_id} {entry.title} {entry.text} {entry.date}")


def _opening(entry: Document) -> str:
    # Without a link, the same words on another day are another entry.
    return f"{'' if entry.url else entry.date}\n{entry.title or ''}\n{entry.text}"[:_OPENING_LENGTH]
