"""How long a post may be, and how its length is counted."""

import regex
from msgspec import Struct

from shared.text.links import LINK

GRAPHEME = regex.compile(r"\X")
_REMOTE_MENTION = regex.compile(r"(?<![\w=/])(@\w+(?:[.-]+\w+)*)@[\w.-]*\w")


class Limit(Struct, frozen=True):
    """With `link_length`, text is counted as Mastodon counts it. Without, every code point counts."""

    characters: int
    link_length: int | None = None

    def count(self, text: str) -> int:
        if self.link_length is None:
            return len(text)
        countable = _REMOTE_MENTION.sub(r"\1", LINK.sub("x" * self.link_length, text))
        return len(GRAPHEME.findall(countable))

    def fits(self, text: str) -> bool:
        return self.count(text) <= self.characters

    def beside(self, warning: str) -> "Limit":
        """What a content warning leaves for the body."""
        if not warning:
            return self
        taken = len(warning) if self.link_length is None else len(GRAPHEME.findall(warning))
        return Limit(self.characters - taken, self.link_length)

    def in_code_points(self) -> "Limit":
        return Limit(self.characters)
