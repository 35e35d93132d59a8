"""An HTML page on its own."""

from collections.abc import Iterator

from shared.documents import limits
from shared.documents.captures import page_task
from shared.documents.markup import root_element
from shared.documents.model import Capture
from shared.documents.source import Source
from shared.documents.tasks import Task

_FIRST_ELEMENTS = frozenset({"html", "head", "body", "meta", "title", "link", "script", "div", "p", "h1"})


def recognises(source: Source) -> bool:
    if not source.opening:
        return False
    if source.opening[:14].lower() == "<!doctype html" or root_element(source.opening) in _FIRST_ELEMENTS:
        return True
    is_labelled = source.suffix in (".html", ".htm", ".xhtml") or source.content_type.startswith("text/html")
    return is_labelled and "</" in source.opening and not source.opening.startswith(("{", "[", "<?xml"))


def read(source: Source) -> Iterator[Task]:
    content_type = source.content_type if "html" in source.content_type else "text/html"
    capture = Capture(source.url, content_type, source.stream.read(limits.MAX_PAGE_SIZE + 1))
    yield page_task(capture, source.name, source.options, name=source.file_name)
