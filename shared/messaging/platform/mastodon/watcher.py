"""Detecting edits and deletions by fetching posts again, since a timeline never shows them.

A block or a suspension looks just like a deletion. So a missing post is asked for again, ever less often, and is
reported as edited if it returns.
"""

import sqlite3
import time
from collections.abc import Generator, Iterable, Iterator

from pulsemap.shared.messaging.platform.interface import Changes, Post
from pulsemap.shared.messaging.platform.mastodon.fetcher import IDS_PER_CALL, StatusFetcher
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.storage.database import get_meta, set_meta
from pulsemap.shared.storage.digest import digest

# Each round asks for the newest posts and for a run of older ones: 40 calls of the 300 that 5 minutes allow.
NEWEST = 200
OLDER = 600
# The API calls that each of the two checks reserves for the bot's other work.
_RESERVE_AFTER_NEWEST = 100
_RESERVE_AFTER_OLDER = 150
# A missing post is asked for in every round at first, and then after a share of the time that it has been missing.
_FRESHLY_MISSING_SECONDS = 15 * 60
_SHARE_OF_ABSENCE = 0.25

_Rows = list[tuple[int, str, int | None]]
_SELECT = "SELECT number, post, state FROM watched"


class PollingWatcher:
    def __init__(self, fetcher: StatusFetcher, database: sqlite3.Connection) -> None:
        self._fetcher = fetcher
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS missing (post TEXT PRIMARY KEY, since REAL NOT NULL, due REAL NOT NULL)"
        )
        database.execute("""
            CREATE TABLE IF NOT EXISTS watched (
                number INTEGER PRIMARY KEY,
                post TEXT NOT NULL UNIQUE,
                state INTEGER,
                unsettled INTEGER NOT NULL DEFAULT 0
            )
        """)

    def watch(self, posts: Iterable[Post]) -> None:
        # A post that is watched already keeps its state, so that a change to it is still reported.
        rows = ((post.id, _state_digest(post)) for post in posts)
        self._database.executemany("INSERT OR IGNORE INTO watched (post, state) VALUES (?, ?)", rows)

    def watch_unseen(self, ids: Iterable[str]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO watched (post) VALUES (?)", zip(ids))

    def forget(self) -> None:
        self._database.execute("DELETE FROM watched")

    def changes(self, *, everything: bool = False) -> Iterator[Changes]:
        boundary = yield from self._check_in_batches(self._rows("ORDER BY number DESC LIMIT ?", NEWEST))
        if self._fetcher.calls_left > _RESERVE_AFTER_NEWEST:
            yield from self._check_in_batches(
                self._rows("WHERE unsettled AND number < ? LIMIT ?", boundary, NEWEST)
            )
        yield from self._check_missing(everything)
        yield from self._check_older(boundary, everything)

    def mark_handled(self, changes: Changes) -> None:
        execute, now = self._database.executemany, time.time()
        self.watch(changes.edited)
        execute(
            "UPDATE watched SET state = ?, unsettled = 0 WHERE post = ?",
            [(_state_digest(post), post.id) for post in changes.edited],
        )
        execute("DELETE FROM missing WHERE post = ?", [(post.id,) for post in changes.edited])
        execute("DELETE FROM watched WHERE post = ?", zip(changes.deleted))
        execute(
            "INSERT OR IGNORE INTO missing VALUES (?1, ?2, ?2)", [(post, now) for post in changes.deleted]
        )
        # The bot could not apply these changes to a post that it could not read, so that post is reported later.
        execute("UPDATE watched SET state = NULL WHERE post = ?", zip(self._fetcher.unreadable))

    def _rows(self, clauses: str, *values: int) -> _Rows:
        return self._database.execute(f"{_SELECT} {clauses}", values).fetchall()

    def _can_afford_batch(self, checked: int, reserve: int) -> bool:
        is_within_share = not checked or checked + IDS_PER_CALL <= self._fetcher.affordable
        return is_within_share and self._fetcher.calls_left > reserve

    def _check_in_batches(self, rows: _Rows) -> Generator[Changes, None, int]:
        """Check the first batch, and as many more as the rate limit allows. Return the last row's number."""
        checked = 0
        for batch in batches(rows, IDS_PER_CALL):
            if checked and not self._can_afford_batch(checked, _RESERVE_AFTER_NEWEST):
                break
            yield from self._check(batch)
            checked += len(batch)
        return rows[checked - 1][0] if rows else 0

    def _check_missing(self, everything: bool) -> Iterator[Changes]:
        now = time.time()
        query = "SELECT post FROM missing" + (
            "" if everything else f" WHERE due <= {now} ORDER BY due LIMIT {OLDER}"
        )
        due = [post for (post,) in self._database.execute(query)]
        for number, ids in enumerate(batches(due, IDS_PER_CALL)):
            if not self._can_afford_batch(0 if everything else number * IDS_PER_CALL, _RESERVE_AFTER_NEWEST):
                return
            found = self._fetcher.fetch(ids, expect_missing=True)
            self._database.executemany(
                "UPDATE missing SET due = ?1 + max(?1 - since - ?2, 0) * ?3 WHERE post = ?4",
                [
                    (now, _FRESHLY_MISSING_SECONDS, _SHARE_OF_ABSENCE, post)
                    for post in ids
                    if post not in found
                ],
            )
            if found:
                yield Changes(list(found.values()), [])

    def _check_older(self, boundary: int, everything: bool) -> Iterator[Changes]:
        if everything:
            set_meta(self._database, "rotation", "0")
        checked = 0
        while (everything or checked < OLDER) and self._can_afford_batch(checked, _RESERVE_AFTER_OLDER):
            after = int(get_meta(self._database, "rotation") or 0)
            rows = self._rows(
                "WHERE number > ? AND number < ? ORDER BY number LIMIT ?", after, boundary, IDS_PER_CALL
            )
            yield from self._check(rows)
            checked += 0 if everything else len(rows)
            is_finished = len(rows) < IDS_PER_CALL
            set_meta(self._database, "rotation", str(0 if is_finished else rows[-1][0]))
            if is_finished:
                return

    def _check(self, rows: _Rows) -> Iterator[Changes]:
        states = {post_id: state for _, post_id, state in rows}
        found = self._fetcher.fetch(states)
        edited = [post for post in found.values() if _state_digest(post) != states[post.id]]
        deleted = [post for post in states if post not in found and post not in self._fetcher.unreadable]
        if changed := [*deleted, *(post.id for post in edited)]:
            # With its state cleared, a post is reported again even if it is changed back meanwhile.
            self._database.executemany(
                "UPDATE watched SET state = NULL, unsettled = 1 WHERE post = ?", zip(changed)
            )
            yield Changes(edited, deleted)


def _state_digest(post: Post) -> int:
    return digest(post.text, post.warning, post.lang, post.visibility, post.by_bot, post.author_declines_bots)
