"""Finding edits and deletions by asking again, since a timeline never shows them."""

import sqlite3
from collections.abc import Iterable, Iterator

from shared.database import get_meta, set_meta
from shared.digest import digest
from shared.platform.interface import Changes, Platform, Post

# Each round asks for the newest posts and for a run of older ones: 40 calls of the 300 that 5 minutes allow.
NEWEST = 200
OLDER = 600
_PER_BATCH = 20


class AskingWatcher:
    def __init__(self, platform: Platform, database: sqlite3.Connection) -> None:
        self._platform = platform
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS watched (number INTEGER PRIMARY KEY, post TEXT UNIQUE, state INTEGER)"
        )

    def watch(self, posts: Iterable[Post]) -> None:
        # A post that is watched already keeps its state, so that a change to it is still reported.
        rows = ((post.id, _state(post)) for post in posts)
        self._database.executemany("INSERT OR IGNORE INTO watched (post, state) VALUES (?, ?)", rows)

    def watch_unseen(self, ids: Iterable[str]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO watched (post) VALUES (?)", ((i,) for i in ids))

    def forget(self) -> None:
        self._database.execute("DELETE FROM watched")

    def changes(self) -> Iterator[Changes]:
        newest = self._database.execute(
            "SELECT * FROM watched ORDER BY number DESC LIMIT ?", (NEWEST,)
        ).fetchall()
        for start in range(0, len(newest), _PER_BATCH):
            yield from self._check(newest[start : start + _PER_BATCH])
        if len(newest) < NEWEST:
            return
        for _ in range(OLDER // _PER_BATCH):
            older = self._database.execute(
                "SELECT * FROM watched WHERE number > ? AND number < ? ORDER BY number LIMIT ?",
                (int(get_meta(self._database, "rotation") or 0), newest[-1][0], _PER_BATCH),
            ).fetchall()
            yield from self._check(older)
            set_meta(self._database, "rotation", str(older[-1][0] if len(older) == _PER_BATCH else 0))
            if len(older) < _PER_BATCH:
                return

    def _check(self, rows: list[tuple[int, str, int | None]]) -> Iterator[Changes]:
        states = {post_id: state for _, post_id, state in rows}
        found = self._platform.fetch(states)
        edited = [post for post in found.values() if _state(post) != states[post.id]]
        deleted = [post_id for post_id in states if post_id not in found]
        if edited or deleted:
            yield Changes(edited, deleted)
            self._database.executemany(
                "UPDATE watched SET state = ? WHERE post = ?", [(_state(post), post.id) for post in edited]
            )
            self._database.executemany("DELETE FROM watched WHERE post = ?", [(i,) for i in deleted])


def _state(post: Post) -> int:
    return digest(post.text, post.warning, post.lang, post.visibility, post.by_bot, post.author_declines_bots)
