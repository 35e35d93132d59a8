"""The platform interface on Mastodon's API."""

import logging
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlsplit

from pulsemap.shared.messaging.platform.interface import (
    Draft,
    FeedPage,
    Picture,
    Post,
    PostFeed,
    Profile,
    Refusal,
    Unavailable,
    UnknownAccount,
)
from pulsemap.shared.messaging.platform.mastodon.client import (
    Forbidden,
    MastodonClient,
    Rejected,
    ServerError,
)
from pulsemap.shared.messaging.platform.mastodon.fetcher import StatusFetcher
from pulsemap.shared.messaging.platform.mastodon.instance import Instance, read_instance
from pulsemap.shared.messaging.platform.mastodon.statuses import read_account, read_id, to_post, to_text
from pulsemap.shared.messaging.platform.mastodon.timeline import PAGE_SIZE, RawPage, Timeline
from pulsemap.shared.messaging.platform.mastodon.watcher import PollingWatcher
from pulsemap.shared.messaging.platform.tokens import token_variable
from pulsemap.shared.runtime.errors import PulsemapError, SetupError
from pulsemap.shared.text.length import LengthLimit

# How many posts back each read starts. Several writers feed a tag, so its posts can surface out of order.
_OVERLAP = {"account": 20, "tag": 150, "mentions": 20}
_log = logging.getLogger(__name__)


class MastodonPlatform:
    batch_size = 20

    def __init__(self, address: str, account: str, token: str) -> None:
        self.address = address
        self.account = account
        self._host = urlsplit(address).netloc.lower()
        self.client = MastodonClient(address, account, token)
        self._call = self.client.call
        self._api = self.client.api
        self._accounts: dict[str, Any] = {}
        self._fetcher = StatusFetcher(self.client, self._host)

    @cached_property
    def instance(self) -> Instance:
        return read_instance(self.client.instance())

    @property
    def limit(self) -> LengthLimit:
        return self.instance.limit

    @property
    def unreadable(self) -> Mapping[str, Unavailable]:
        return self._fetcher.unreadable

    def post(self, drafts: Sequence[Draft]) -> Iterator[str | Refusal]:
        previous = None
        for draft in drafts:
            previous = previous if draft.continues else draft.parent
            send = partial(
                self.client.post,
                in_reply_to_id=previous,
                visibility=draft.visibility,
                idempotency_key=draft.token,
            )
            result = self._submit(send, draft)
            if isinstance(result, str):
                previous = result
            yield result

    def edit(self, edits: Sequence[tuple[str, Draft]]) -> Iterator[Refusal | None]:
        for post_id, draft in edits:
            result = self._submit(partial(self.client.edit, post_id), draft)
            yield result if isinstance(result, Refusal) else None

    def delete(self, ids: Sequence[str]) -> Iterator[Refusal | None]:
        for post_id in ids:
            try:
                self._call(self._api.status_delete, post_id)
            except Rejected as error:
                # A server that cannot delete answers as if the post were gone.
                yield Refusal(f"not deleted: {error}") if self.fetch([post_id]) else None
            else:
                yield None

    def read(self, feed: PostFeed, position: str | None) -> Iterator[FeedPage]:
        timeline: Callable[..., Any]
        if feed.kind == "tag":
            timeline = partial(self._api.timeline_hashtag, feed.name)
        elif feed.kind == "mentions":
            timeline = self.client.mentions
        else:
            timeline = partial(self._api.account_statuses, str(self._find_account(feed.name)["id"]))
        fetch_page = partial(self._fetch_page, timeline, feed)
        for statuses, reached in Timeline(fetch_page, position, _OVERLAP[feed.kind], str(feed)).read():
            if feed.kind == "mentions":  # these are notifications
                statuses = [
                    each["status"] for each in statuses if each["type"] == "mention" and each["status"]
                ]
            posts = [to_post(status, self._host) for status in statuses if not status.get("reblog")]
            yield FeedPage(
                [post for post in posts if feed.kind != "tag" or post.visibility == "public"], reached
            )

    def fetch(self, ids: Collection[str], *, skip_unreadable: bool = False) -> dict[str, Post]:
        found = self._fetcher.fetch(ids)
        if not skip_unreadable and (error := next(filter(None, map(self.unreadable.get, ids)), None)):
            raise error
        return found

    def watcher(self, database: sqlite3.Connection) -> PollingWatcher:
        return PollingWatcher(self._fetcher, database)

    def profile(self, account: str) -> Profile:
        self._accounts.pop(account, None)
        found = self._find_account(account)
        note = found["source"]["note"] if found.get("source") else to_text(found.get("note") or "")
        return Profile(read_account(found, self._host), note or "", bool(found.get("bot")))

    def set_profile(self, *, note: str | None = None, is_bot: bool | None = None) -> Refusal | None:
        try:
            self._call(self._api.account_update_credentials, note=note, bot=is_bot)
        except Rejected as error:
            return Refusal(str(error))
        return None

    def scopes(self) -> list[str] | None:
        """Return the token's scopes, if the server reports them (Mastodon does from 4.3)."""
        try:
            scopes = self._call(self._api.app_verify_credentials).get("scopes")
        except (Rejected, SetupError):  # some servers know no application for a token that works
            return None
        return list(map(str, scopes)) if scopes else None

    def posts_per_hour(self, account: str) -> float:
        """Estimate the posting rate from the last page of posts, over at least the 3-hour rate limit window."""
        statuses = self._call(
            self._api.account_statuses, str(self._find_account(account)["id"]), limit=PAGE_SIZE
        )
        if not statuses:
            return 0
        hours: float = (datetime.now(UTC) - statuses[-1]["created_at"]) / timedelta(hours=1)
        # A full page within a shorter time means that more posts lie behind it.
        return len(statuses) / max(hours, 1 / 60 if len(statuses) >= PAGE_SIZE else 3)

    def close(self) -> None:
        self.client.close()

    def _fetch_page(self, timeline: Callable[..., Any], feed: PostFeed, **paging: Any) -> RawPage:
        try:
            return RawPage(self._call(timeline, **paging), self.client.next_min_id)
        except ServerError:
            self.client.require_working_server()
            raise
        except Rejected as error:
            if feed.kind == "tag" and error.status == 404:  # GoToSocial, for a tag that nobody has used
                return RawPage([], None)
            raise

    def _submit(self, send: Callable[..., Any], draft: Draft) -> str | Refusal:
        language = self.instance.language_code(draft.lang)
        media_ids = self._upload(draft.picture) if draft.picture else None
        send = partial(send, spoiler_text=draft.warning, language=language, media_ids=media_ids)
        for text in filter(None, [draft.text or " ", draft.shorter]):
            try:
                return read_id(self.client.call_confirming_404(send, text)["id"])
            except Rejected as error:
                refusal = Refusal(str(error))
            except Forbidden as error:  # on GoToSocial, an author can forbid replies
                self.client.require_right_to_post()
                return Refusal(error.reason)
        return refusal

    def _upload(self, picture: Picture) -> list[str] | None:
        """Return the picture's id in a list. The text says all that matters, so it never waits for its picture."""
        try:
            return [self.client.upload(picture.png, picture.alt_text)]
        except PulsemapError as error:
            _log.warning("@%s posts without its picture: %s", self.account, error)
            return None

    def _find_account(self, account: str) -> Any:
        if account not in self._accounts:
            self._accounts[account] = (
                self._verify_own_account() if account == self.account else self._look_up(account)
            )
        return self._accounts[account]

    def _verify_own_account(self) -> Any:
        try:
            own = self._call(self._api.account_verify_credentials)
        except Rejected as error:
            raise SetupError(
                f"{self.address} does not answer as a Mastodon server would ({error})."
            ) from None
        if own["username"].lower() != self.account.partition("@")[0]:
            raise SetupError(
                f"{token_variable(self.account)} holds the token of @{own['username']}. "
                f"Set it to the token of @{self.account}."
            )
        return own

    def _look_up(self, account: str) -> Any:
        try:
            return self.client.call_confirming_404(self._api.account_lookup, account)
        except Rejected:
            raise UnknownAccount(
                f"{self.address} knows no account @{account}. Check the name; an account on another server "
                "is known once someone here follows it."
            ) from None
