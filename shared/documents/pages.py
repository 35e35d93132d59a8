"""A web page, from an archive or on its own, becomes a Document."""

import logging
import re
import warnings
from typing import Any

import lxml.etree

from shared.documents import limits, page_kinds, sifting
from shared.documents.decoding import identify
from shared.documents.markup import parse_html, root_element, text_of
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
# What Wayback, Archive-It and pywb put into a page where they do not serve it raw.
_BANNER_IDS = ("wm-ipp-base", "wm-ipp-print", "wm-ipp", "wm-disclaim", "_wb_frame_top_banner", "donato")
_HAS_BANNER = re.compile(r"wm-ipp|wm-disclaim|_wb_frame")
_BANNER_WITHIN = 2**17  # characters from the start of the page, or of its body


class NoArticle(UnreadableError):
    """Its message is one of the reasons in `sifting`."""


def read_page(body: bytes, content_type: str, url: str | None, *, all_pages: bool) -> Document:
    """The document has no id yet."""
    if len(body) > limits.MAX_PAGE_SIZE:
        raise UnreadableError(limits.too_large(limits.MAX_PAGE_SIZE))
    if not body.strip():
        raise NoArticle(sifting.NO_TEXT)
    encoding, media_type = identify(body, content_type)
    if encoding is None:
        if not content_type.startswith("text/html"):  # text/plain is many servers' default
            raise NoArticle(sifting.OTHER_TYPE)
        raise UnreadableError(f"labelled as a page, but binary ({media_type})")
    content = body.decode(encoding, "replace")
    if "html" not in content_type.partition(";")[0]:
        root = root_element(content[:4096].lstrip("\ufeff"))
        if root is None and content_type:
            if not all_pages and page_kinds.is_notice(None, content.strip()):
                raise NoArticle(sifting.ERROR_PAGE)
            return Document(id="", text=content, url=url)
        if root not in ("html", "head", "body", "title", "meta", "div", "p", "h1", "pre"):
            raise NoArticle(sifting.OTHER_TYPE)
    return _read_html(content, url, all_pages)


def _read_html(content: str, url: str | None, all_pages: bool) -> Document:
    tree = parse_html(content)
    if _HAS_BANNER.search(content, 0, max(0, content.find("<body")) + _BANNER_WITHIN):
        _drop_banner(tree)
    metadata = PageMetadata(tree)
    title, date, publication = metadata.title(), metadata.date(), metadata.site_name()
    language, is_forwarding = metadata.language(), metadata.forwards_at_once()
    address = url or metadata.stated_url()
    is_article = all_pages or page_kinds.has_article_marks(metadata, address)
    url = url or metadata.canonical_url()

    lxml.etree.strip_elements(tree, *_NEVER_TEXT, with_tail=False)
    layout = None if is_article else page_kinds.layout_of(tree)
    text = _main_text(tree, title)
    if not all_pages and (page_kinds.is_notice(title, text) or (is_forwarding and len(text) < 300)):
        raise NoArticle(sifting.ERROR_PAGE)
    if reason := layout and page_kinds.why_no_article(layout, title, text, address):
        raise NoArticle(reason)
    if not text:
        raise NoArticle(sifting.NO_TEXT)
    return Document(
        id="",
        title=title if title != text else None,
        text=text,
        lang=check_declared_language(language, text),
        date=date,
        url=url,
        publication=publication,
    )


def _drop_banner(tree: Any) -> None:
    for element in tree.xpath("//body//*[@id]"):
        if element.get("id") in _BANNER_IDS:
            element.drop_tree()


def _main_text(tree: Any, title: str | None) -> str:
    for head in tree.iter("head"):
        head.tag = "div"  # without a <body> tag, the parser leaves elements such as <article> in the head
    found: Any = trafilatura.bare_extraction(tree, options=_OPTIONS)
    text = text_of(found.body) if found else ""  # trafilatura's own text draws tables with bars
    heading, _, rest = text.partition("\n")
    return rest if rest and heading == title else text
