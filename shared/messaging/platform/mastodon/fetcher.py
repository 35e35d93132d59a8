"""Fetching posts by id: many in one call where the server offers that, and otherwise one by one."""

import math
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from pulsemap.shared.messaging.platform.interface import Post, Unavailable
from pulsemap.shared.messaging.platform.mastodon.client import MastodonClient, Rejected, ServerError
from pulsemap.shared.messaging.platform.mastodon.statuses import read_id, to_post
from pulsemap.shared.runtime.batches import batches

IDS_PER_CALL = 20
_SHARE_OF_CALLS = 0.1  # GoToSocial has one rate limit for all the bots on a machine


class StatusFetcher:
    def __init__(self, client: MastodonClient, host: str) -> None:
        self._client = client
        self._host = host
        self.has_batches = True  # until the server says otherwise
        self.calls_left = math.inf
        self.unreadable: dict[str, Unavailable] = {}  # by id, the posts that gave a server error

    @property
    def affordable(self) -> float:
        """How many posts a routine check may fetch. It matters where each post costs a call."""
        return math.inf if self.has_batches else self.calls_left * _SHARE_OF_CALLS

    def fetch(self, ids: Collection[str], *, expect_missing: bool = False) -> dict[str, Post]:
        """Return the posts that can be read. With `expect_missing`, no call is spent on confirming an absence."""
        found: dict[str, Post] = {}
        for batch in batches(ids, IDS_PER_CALL):
            statuses = self._fetch_batch(batch)
            if statuses is None or not expect_missing:
                statuses = statuses or {}
                # The batch endpoint also omits posts that are merely filtered, so fetch the missing ones singly.
                statuses |= {i: self._fetch_one(i, expect_missing) for i in batch if i not in statuses}
            for post_id, status in statuses.items():
                if status:
                    found[post_id] = to_post(status, self._host)
                    self.unreadable.pop(post_id, None)
            self.calls_left = self._client.calls_left
        return found

    def _fetch_batch(self, ids: list[str]) -> dict[str, Any] | None:
        if self.has_batches:
            try:
                with suppress(ServerError):  # one post may spoil the whole answer
                    statuses = self._client.call(self._client.statuses, ids)
                    return {read_id(status["id"]): status for status in statuses}
            except Rejected:  # GoToSocial, snac, and Mastodon before 4.3
                self.has_batches = False
        return None

    def _fetch_one(self, post_id: str, expect_missing: bool) -> Any:
        call = self._client.call if expect_missing else self._client.call_confirming_404
        try:
            return call(self._client.api.status, post_id)
        except Rejected:
            self.unreadable.pop(post_id, None)
        except ServerError as error:
            self._client.require_working_server()
            self.unreadable[post_id] = Unavailable(f"the post {post_id} cannot be read: {error}")
        return None
