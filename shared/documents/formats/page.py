"""An HTML page on its own."""

import re
from collections.abc import Iterator

from shared.documents import limits
from shared.documents.markup import root_element
from shared.documents.model import Document
from shared.documents.source import Source

_FIRST_ELEMENTS = frozenset({"html", "head", "body", "meta", "title", "link", "script", "div", "p", "h1"})
_HOCR = re.compile(r"""class=["']ocr_page|name=["']ocr-(?:system|capabilities)""")


def recognises(source: Source) -> bool:
    if not source.opening or _HOCR.search(source.opening):
        return False
    if source.opening[:14].lower() == "<!doctype html" or root_element(source.opening) in _FIRST_ELEMENTS:
        return True
    is_labelled = source.suffix in (".html", ".htm", ".xhtml") or source.content_type.startswith("text/html")
    return is_labelled and "</" in source.opening and not source.opening.startswith(("{", "[", "<?xml"))


def read(source: Source) -> Iterator[Document]:
    from shared.documents.pages import read_page

    body = source.stream.read(limits.MAX_PAGE_SIZE + 1)
    yield read_page(body, source.content_type, url=source.url, default_id=source.file_name)
