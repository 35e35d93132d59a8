"""Reading a timeline forward without missing a post.

Ids are opaque, so only the server's own order is trusted. A position is the ids of the last few posts. Each read
starts at the first of them, which catches posts that surfaced late. It also shows whether the server honours
`min_id`: if a page has no known post, there may be a gap behind it, which is then closed with `max_id`.
"""

from collections.abc import Callable, Iterator
from typing import Any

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
        ids = [str(status["id"]) for status in reversed(page)]
        new = [status for status in reversed(page) if str(status["id"]) not in known]
        if new:
            recent = _merge(recent, ids)[-overlap:]
            yield new, " ".join(recent)
        elif len(page) < PAGE_SIZE:
            return
        # From the last but one, so that the next page has a known post too.
        after = ids[-2] if len(ids) > 1 else after


def _page_after(ask: Callable[..., Statuses], after: str, known: set[str]) -> Statuses:
    page = {str(status["id"]): status for status in ask(min_id=after)}
    if after == _BEGINNING and not page:  # snac takes "0" for an unknown post
        page = {str(status["id"]): status for status in ask()}
    bound = {} if after == _BEGINNING else {"since_id": after}
    while page and known.isdisjoint(page):
        size = len(page)
        for status in ask(max_id=next(reversed(page)), **bound):
            page.setdefault(str(status["id"]), status)
        if len(page) == size:
            break

    ids = list(page)
    if after in page:  # the server ignored the bound
        return list(page.values())[: ids.index(after)]
    return list(page.values())


def _merge(recent: list[str], ids: list[str]) -> list[str]:
    """Put a page's ids where they belong among the recent ones, to keep the server's order."""
    on_page = set(ids)
    shared = [index for index, post_id in enumerate(recent) if post_id in on_page]
    if not shared:
        return recent + ids
    return recent[: shared[0]] + ids + recent[shared[-1] + 1 :]
