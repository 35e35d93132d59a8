"""Delpher, of the Dutch KB: didl.xml, and a small file with the text of each article."""

import re
from collections.abc import Iterator
from functools import partial

from shared.documents import limits
from shared.documents.containers import read_whole
from shared.documents.folders import File
from shared.documents.model import Document
from shared.documents.ocr.contents import Contents, Shelf
from shared.documents.ocr.issues import Block, Issue, Item, Role, describe_issue
from shared.documents.ocr.parsing import Element, attribute, local_name, parse, text_at
from shared.documents.ocr.work import cost_of, failing, guard
from shared.documents.source import UnreadableError
from shared.documents.tasks import Task
from shared.errors import Failure, ReportFailure

_ARTICLE = re.compile(r":(a\d+)$")
_PAGE = re.compile(r":p0*(\d+)$")
_RECORD = "Component/Resource/dcx"


def read_contents(file: File, root: Element, shelf: Shelf, report: ReportFailure) -> Contents:
    articles: dict[str, tuple[Item, File]] = {}
    for element in root.iter("{*}Item"):
        name = _ARTICLE.search(attribute(element, "identifier"))
        references = [reference for reference in _file_names(element) if "articletext" in reference]
        if not name or not references:
            continue
        if text := shelf.find(references[0], file):
            articles[name[1]] = (_item(name[1], element), text)
        else:
            report(Failure(f"{file.name}, {name[1]}", f"its file {references[0]} is missing"))
    whole = root.find("{*}Item")
    if whole is None or not articles:
        raise UnreadableError("this DIDL file names no articles that are beside it")
    issue = describe_issue(
        file.name,
        failing(report, f"{file.name}, its date"),
        own_id=attribute(whole, "identifier") or None,
        publication=text_at(whole, f"{_RECORD}/title"),
        date=text_at(whole, f"{_RECORD}/date"),
    )
    texts = [text for _, text in articles.values()]

    def tasks() -> Iterator[Task]:
        portable = [(item, text.portable()) for item, text in articles.values()]
        yield Task(partial(_read, issue, portable), sum(map(cost_of, texts)), file.name)

    return Contents(texts, list(filter(None, (shelf.find(name, file) for name in _file_names(root)))), tasks)


def _file_names(element: Element) -> list[str]:
    return list(filter(None, (attribute(resource, "filename") for resource in element.iter("{*}Resource"))))


def _item(name: str, element: Element) -> Item:
    pages = (_PAGE.search(part.get("pageid", "")) for part in element.iter("{*}article-part"))
    page = next((found[1] for found in pages if found), None)
    return Item(
        name, page=page, extra="advert" if text_at(element, f"{_RECORD}/subject") == "advertentie" else None
    )


def _read(issue: Issue, articles: list[tuple[Item, File]], report: ReportFailure) -> Iterator[Document]:
    for item, file in articles:
        with guard(fail := failing(report, file.name)):
            for part in parse(read_whole(file, limits.MAX_XML_SIZE), fail, keep_spaces=True):
                role: Role = "heading" if local_name(part) == "title" else "text"
                item.blocks.append(Block("".join(part.itertext()), role))
    return issue.documents(item for item, _ in articles)
