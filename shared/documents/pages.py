"""A web page, from a WARC or on its own, becomes a Document."""

import logging
import warnings
from typing import Any

import lxml.etree

from shared.documents import limits
from shared.documents.decoding import identify
from shared.documents.markup import parse_html, text_of
from shared.documents.model import Document
from shared.documents.page_metadata import PageMetadata
from shared.documents.source import UnreadableError
from shared.text.language import check_declared_language

with warnings.catch_warnings(action="ignore"):  # its downloader, which we do not use, warns about SOCKS
    import trafilatura
    from trafilatura.settings import Extractor

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # a page without text is reported by us

# Favouring recall spares a second pass over short pages.
_OPTIONS = Extractor(fast=True, recall=True, comments=False)
# trafilatura drops these too, but only after it has copied and searched the tree several times.
_NEVER_TEXT = ("title", "script", "style", "svg", "nav", "aside", "footer", "iframe", "select", "button")


def read_page(body: bytes, content_type: str, *, url: str | None, default_id: str) -> Document:
    if len(body) > limits.MAX_PAGE_SIZE:
        raise UnreadableError(limits.too_large(limits.MAX_PAGE_SIZE))
    encoding, media_type = identify(body, content_type)
    if encoding is None:
        raise UnreadableError(f"labelled as a page, but binary ({media_type})")
    content = body.decode(encoding, "replace")
    if content_type.lower().startswith("text/plain") and not content.lstrip().startswith("<"):
        if not content.strip():
            raise UnreadableError("the page has no text")
        return Document(id=url or default_id, text=content, url=url, permanent_id=url)
    tree = parse_html(content)
    metadata = PageMetadata(tree)
    title, date, publication = metadata.title(), metadata.date(), metadata.site_name()
    url = url or metadata.canonical_url()
    language = metadata.language()
    text = _main_text(tree, title)
    if not text:
        raise UnreadableError("the page has no text")
    return Document(
        id=url or default_id,
        title=title if title != text else None,
        text=text,
        lang=check_declared_language(language, text),
        date=date,
        url=url,
        publication=publication,
        permanent_id=url,
    )


def _main_text(tree: Any, title: str | None) -> str:
    lxml.etree.strip_elements(tree, *_NEVER_TEXT, with_tail=False)
    for head in tree.iter("head"):
        head.tag = "div"  # without a <body> tag, the parser leaves elements such as <article> in the head
    found: Any = trafilatura.bare_extraction(tree, options=_OPTIONS)
    text = text_of(found.body) if found else ""  # trafilatura's own text draws tables with bars
    heading, _, rest = text.partition("\n")
    return rest if rest and heading == title else text
