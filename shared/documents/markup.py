"""Small jobs on HTML and XML that several formats need."""

import re
from typing import Any

_ROOT = re.compile(
    r"(?:\s+|<\?.*?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([a-z_][\w.-]*)(?:\s|/?>)",
    re.DOTALL | re.IGNORECASE,
)
_BLOCKS = (
    "p",
    "div",
    "br",
    "li",
    "tr",
    "dt",
    "dd",
    "pre",
    "blockquote",
    "figure",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
)


def root_element(opening: str) -> str | None:
    """The first element's name, in lower case and without its prefix, if the text starts as markup."""
    found = _ROOT.match(opening)
    return found[1].lower() if found else None


def parse_html(html: str) -> Any:
    """The root element, even of a fragment or of nothing."""
    import lxml.etree
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    # One class for all elements saves a call into Python for each of them.
    parser.set_element_class_lookup(lxml.etree.ElementDefaultClassLookup(element=lxml.html.HtmlElement))
    root = lxml.etree.fromstring(html.encode(), parser) if html.strip() else None
    return parser.makeelement("html") if root is None else root


def html_to_text(html: str) -> str:
    """All the visible text, a paragraph to a line."""
    root = parse_html(" ".join(html.split()))
    for hidden in list(root.iter("script", "style")):
        hidden.drop_tree()
    for element in root.iter(*_BLOCKS, "td", "th"):
        gap = "\n" if element.tag in _BLOCKS else " "
        element.text = gap + (element.text or "")
        element.tail = gap + (element.tail or "")
    return "\n".join(filter(None, map(squeeze, root.text_content().split("\n"))))


def squeeze(text: str) -> str:
    return " ".join(text.split())
