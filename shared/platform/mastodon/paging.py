"""Reading a timeline forward without missing a post.

Ids are opaque, so only the server's own order is trusted. A position is the ids of the last few posts. Each read
starts at the first of them, which catches posts that surfaced late. It also shows whether the server honours
`min_id`: if a page has no known post, there may be a gap behind it, which is then closed with `max_id`.
"""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

from shared.platform.mastodon.statuses import read_id

PAGE_SIZE = 40
_BEGINNING = "0"

Statuses = list[Any]


def read_forward(
    ask: Callable[..., Statuses], position: str | None, overlap: int
) -> Iterator[tuple[Statuses, str]]:
    """Yield the new statuses, oldest first, with the position after them. `ask` answers newest first."""
    recent = position.split() if position else [_BEGINNING]
    after = recent[0]
    while True:
        known = set(recent)
        page = _page_after(ask, after, known)
        ids = list(reversed(page))
        new = [page[post_id] for post_id in ids if post_id not in known]
        if new:
            recent = _merge(recent, ids)[-overlap:]
            yield new, " ".join(recent)
        elif len(page) < PAGE_SIZE:
            return
        # From the last but one, so that the next page has a known post too.
        after = ids[-2] if len(ids) > 1 else after


def _page_after(ask: Callable[..., Statuses], after: str, known: set[str]) -> dict[str, Any]:
    """By id, newest first."""

    def by_id(**bounds: str) -> dict[str, Any]:
        return {read_id(status["id"]): status for status in ask(**bounds)}

    page = by_id(min_id=after)
    if after == _BEGINNING and not page:  # snac takes "0" for an unknown post
        page = by_id()
    bound = {} if after == _BEGINNING else {"since_id": after}
    while page and known.isdisjoint(page):
        size = len(page)
        page |= by_id(max_id=next(reversed(page)), **bound)
        if len(page) == size:
            break
    # The post `after` is there only if the server ignored the bound.
    return dict(takewhile(lambda item: item[0] != after, page.items()))


def _merge(recent: list[str], ids: list[str]) -> list[str]:
    """Put a page's ids where they belong among the recent ones, to keep the server's order."""
    on_page = set(ids)
    shared = [index for index, post_id in enumerate(recent) if post_id in on_page]
    if not shared:
        return recent + ids
    return recent[: shared[0]] + ids + recent[shared[-1] + 1 :]
