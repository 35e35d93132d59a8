"""A web page, from an archive or on its own, becomes a Document."""

import re
from typing import Any

from shared.documents import limits, page_kinds, sifting
from shared.documents.decoding import identify
from shared.documents.main_text import main_text, strip_furniture
from shared.documents.markup import drop_hidden, parse_html, root_element
from shared.documents.model import Document
from shared.documents.page_metadata import PageMetadata
from shared.documents.source import UnreadableError
from shared.text.language import check_declared_language

# What Wayback, Archive-It and pywb put into a page where they do not serve it raw.
_BANNER_IDS = ("wm-ipp-base", "wm-ipp-print", "wm-ipp", "wm-disclaim", "_wb_frame_top_banner", "donato")
_FIRST_ELEMENTS = ("html", "head", "body", "title", "meta", "div", "p", "h1", "pre")
_META_CHARSET = re.compile(rb"<meta\s[^<>]{0,200}(charset=[\"' ]*[\w-]+)", re.IGNORECASE)
_LONGEST_FORWARDING = 300  # characters of "this page has moved"


class NoArticle(UnreadableError):
    """Its message is one of the reasons in `sifting`."""


def read_page(body: bytes, content_type: str, url: str | None, *, all_pages: bool) -> Document:
    """The document has no id yet."""
    content, is_html = decode_page(body, content_type)
    if is_html:
        return _read_html(content, url, all_pages)
    if not all_pages and page_kinds.is_notice(None, content.strip()):
        raise NoArticle(sifting.ERROR_PAGE)
    return Document(id="", text=content, url=url)


def decode_page(body: bytes, content_type: str) -> tuple[str, bool]:
    """The text, and whether it is HTML rather than plain."""
    if len(body) > limits.MAX_PAGE_SIZE:
        raise UnreadableError(limits.too_large(limits.MAX_PAGE_SIZE))
    if not body.strip():
        raise NoArticle(sifting.NO_TEXT)
    encoding, media_type = identify(body, _with_stated_charset(content_type, body))
    if encoding is None:
        if not content_type.startswith("text/html"):  # text/plain is many servers' default
            raise NoArticle(sifting.OTHER_TYPE)
        raise UnreadableError(f"labelled as a page, but binary ({media_type})")
    content = body.decode(encoding, "replace")
    if "html" not in content_type.partition(";")[0]:
        root = root_element(content[:4096].lstrip("\ufeff"))
        if root is None and content_type:
            return content, False
        if root not in _FIRST_ELEMENTS:
            raise NoArticle(sifting.OTHER_TYPE)
    return content, True


def _with_stated_charset(content_type: str, body: bytes) -> str:
    """The server's comes first, as in a browser."""
    stated = _META_CHARSET.search(body, 0, 4096)
    return f"{content_type}; {stated[1].decode()}" if stated else content_type


def _read_html(content: str, url: str | None, all_pages: bool) -> Document:
    tree = parse_html(content)
    if any(mark in content for mark in ("wm-ipp", "wm-disclaim", "_wb_frame")):
        _drop_banner(tree)
    metadata = PageMetadata(tree)
    title, date, publication = metadata.title(), metadata.date(), metadata.site_name()
    language, is_forwarding = metadata.language(), metadata.forwards_at_once()
    address = url or metadata.stated_url()
    is_article = all_pages or page_kinds.has_article_marks(metadata, address)
    url = url or metadata.canonical_url()

    drop_hidden(tree)
    strip_furniture(tree)
    layout = None if is_article else page_kinds.layout_of(tree)
    text = main_text(tree, title)
    if not all_pages and (
        page_kinds.is_notice(title, text) or (is_forwarding and len(text) < _LONGEST_FORWARDING)
    ):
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
