"""A page that was captured many times is posted once, and again only when it has become another text.

Each version that is posted leaves a sketch of its phrases. Its key follows from the address and its number, so that
after a lost ledger the versions can be found, and sketched again from their posts.
"""

import re
import sqlite3
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import count
from zlib import crc32

from bots.ingest.register import Marks, Register
from shared.documents import Document
from shared.pulse import Pulse, new_key, read_pulse
from shared.state import Outbox
from shared.web.selection import comparable

SCHEMA = """
    CREATE TABLE versions (
        page TEXT NOT NULL,
        key TEXT NOT NULL,
        whole BLOB NOT NULL,  -- the sketch of its text; empty while it is known only from its posts
        posted BLOB NOT NULL, -- and of what its pulses say
        UNIQUE (page, key)
    );
"""
_SKETCH_SIZE = 128
_WORD = re.compile(
    r"[\u2e80-\u9fff\u0e00-\u0e7f]|[^\W\u2e80-\u9fff\u0e00-\u0e7f]+"
)  # some scripts have no spaces


class Versions:
    def __init__(self, database: sqlite3.Connection, register: Register, outbox: Outbox) -> None:
        self._execute = database.cursor().execute
        self._register = register
        self._outbox = outbox

    def key_for(self, capture: Document, marks: Marks, pulses: Sequence[Pulse]) -> str | None:
        """For a capture that the register does not know. None if followers have had most of it."""
        page = new_key(comparable(capture.url or ""))
        whole, posted = _sketch([capture.title or "", capture.text]), _sketch(pulse.text for pulse in pulses)
        earlier = self._versions(page)
        for key, old_whole, old in earlier:
            if not old_whole and _repeats(old, posted) and self._has_begun(key, pulses):
                self._register.take(key, marks, None)
                self._save(page, key, whole, posted)
                return key
        if any(_repeats(whole, old_whole) or _repeats(posted, old) for _, old_whole, old in earlier):
            return None
        key = self._register.add(marks._replace(slot=_key(page, len(earlier))))
        self._save(page, key, whole, posted)
        return key

    def _versions(self, page: str) -> list[tuple[str, bytes, bytes]]:
        versions = self._execute("SELECT key, whole, posted FROM versions WHERE page = ?", (page,)).fetchall()
        for key in (_key(page, number) for number in count(len(versions))):
            if not self._outbox.has_sent(key):
                break
            versions.append((key, b"", _sketch(pulse.text for pulse in self._pulses(key))))
            self._save(page, *versions[-1])
        return versions

    def _save(self, page: str, key: str, whole: bytes, posted: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?)", (page, key, whole, posted))

    def _pulses(self, key: str) -> list[Pulse]:
        return [read_pulse(post.text) for post in self._outbox.posted(key, self._outbox.count_posts(key))]

    def _has_begun(self, key: str, pulses: Sequence[Pulse]) -> bool:
        """Whether the posts under a key are these very pulses, or the first of them."""
        old = list(map(_essence, self._pulses(key)))
        return bool(old) and old == list(map(_essence, pulses[: len(old)]))


def _key(page: str, number: int) -> str:
    return new_key(f"{page} version {number}")


def _essence(pulse: Pulse) -> object:
    return _WORD.findall(pulse.text), pulse.date, pulse.link


def _sketch(texts: Iterable[str]) -> bytes:
    """The lowest hashes of its runs of three words: a sample that is drawn alike from every text."""
    words = _WORD.findall(" ".join(texts).casefold())
    hashes = {crc32(" ".join(words[at : at + 3]).encode()) for at in range(max(1, len(words) - 2))}
    return array("I", sorted(hashes)[:_SKETCH_SIZE]).tobytes()


def _repeats(new_sketch: bytes, old_sketch: bytes) -> bool:
    """Whether over half of the new text's phrases are in the old one."""
    new, old = array("I", new_sketch), array("I", old_sketch)
    sample = new[: bisect_right(new, old[-1])] if len(old) == _SKETCH_SIZE else new
    return 2 * len(set(sample).intersection(old)) > len(sample)
