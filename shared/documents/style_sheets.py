"""What a page's own style sheets hide."""

import re
from typing import Any

from shared.documents.markup import HIDING

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PIECE = re.compile(r"([^{}]*)([{}]|\Z)")
_SHOWING = re.compile(r"(?<![\w-])(?:display|visibility)\s*:", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"([a-z\d]*)([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")


def hidden_by_style_sheets(tree: Any) -> list[Any]:
    """Only by a rule as plain as `.pagenum {display: none}`, where no other rule may show the element again."""
    hidden: set[tuple[str, str]] = set()
    shown: set[str] = set()
    for style in tree.iter("style"):
        selectors: list[str] = [] if style.get("media", "all") in ("all", "screen") else ["@media"]
        for text, brace in _PIECE.findall(_COMMENT.sub("", style.text or "")):
            if brace == "{":
                selectors.append(text.rpartition(";")[2])
            elif selectors:
                selector = selectors.pop()
                if not HIDING.search(text):
                    shown.update(_NAME.findall(selector) if _SHOWING.search(text) else ())
                elif not selectors:
                    simple = (_SIMPLE_SELECTOR.fullmatch(one.strip()) for one in selector.split(","))
                    hidden.update((found[1], found[2]) for found in simple if found)
    if not hidden:
        return []
    return [
        element
        for element in tree.xpath("//body//*[@class or @id]")
        if shown.isdisjoint(names := _names(element))
        and not _SHOWING.search(element.get("style", ""))
        and any((tag, name) in hidden for name in names for tag in ("", element.tag))
    ]


def _names(element: Any) -> list[str]:
    return [f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())]
