"""TEI: a document for each division, and for each page within it where pages are marked."""

import re
from collections.abc import Iterator

from shared.documents.markup import squeeze
from shared.documents.model import Document
from shared.documents.ocr.issues import Block, Issue, Item, Role, describe_issue
from shared.documents.ocr.names import stem
from shared.documents.ocr.parsing import Element, Fail, attribute, local_name, parse, text_at
from shared.documents.ocr.prose import HYPHENS
from shared.documents.source import UnreadableError

_DIVISION = re.compile(r"div\d?|front|body|back|text|group")
_PARAGRAPHS = frozenset(
    "p head l item row ab sp speaker stage dateline byline signed salute trailer opener closer titlePart "
    "docAuthor docImprint epigraph label".split()
)
_LEFT_OUT = frozenset({"fw", "del", "teiHeader", "rdg", "figDesc", "index"})
_PREFERRED = frozenset({"corr", "reg", "expan"})
_LINE = "\0"  # an end of line in the file is only a space


def read(name: str, content: bytes, fail: Fail) -> Iterator[Document]:
    works = list(parse(content, fail, keep_spaces=True).iter("{*}TEI", "TEI.2"))
    has_text = False
    for number, work in enumerate(works, 1):
        reader = _Reader()
        for text in work.iterfind("{*}text"):
            reader.visit(text)
        for document in _describe(name, work, number if works[1:] else None, fail).documents(reader.items):
            has_text = True
            yield document
    if not has_text:
        raise UnreadableError("this TEI file has no text")


def _describe(name: str, work: Element, number: int | None, fail: Fail) -> Issue:
    title = text_at(
        work, "teiHeader/fileDesc/titleStmt/title[@type='main']", "teiHeader/fileDesc/titleStmt/title"
    )
    own_id = attribute(work, "}id") or work.get("id")
    return describe_issue(
        name,
        fail,
        own_id=own_id or stem(name) + (f"-{number}" if number else ""),
        publication=title,
        date=_date(work),
        lang=attribute(work, "lang")
        or next((attribute(text, "lang") for text in work.iterfind("{*}text")), None),
        layout=text_at(work, "teiHeader/fileDesc/titleStmt/author"),
    )


def _date(work: Element) -> str | None:
    """Of the first edition or the source. The date in the file's own publicationStmt is that of the encoding."""
    source = "{*}teiHeader/{*}fileDesc/{*}sourceDesc"
    for path in (f"{source}//*[@type='firstEdition']//", "{*}teiHeader//{*}creation//", f"{source}//"):
        for date in work.iterfind(path + "{*}date"):
            if (
                written := date.get("when")
                or date.get("value")
                or date.get("from")
                or squeeze(date.text or "")
            ):
                return str(written)
    return None


class _Reader:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self._pieces: list[str] = []
        self._notes: list[str] = []
        self._page: str | None = None
        self._first_page: str | None = None  # of the paragraph that is being read
        self._is_new_division = True

    def visit(self, element: Element, role: Role = "text") -> None:
        name = local_name(element)
        if name == "pb":
            self._page = (element.get("n") or "").strip("[] ") or self._page
        if name in ("lb", "pb", "cb"):
            self._break_line(is_in_word=element.get("break") == "no")
        elif name == "note":
            self._notes.append(squeeze("".join(element.itertext())))
        elif name == "choice" and len(element):
            self.visit(
                next((child for child in element if local_name(child) in _PREFERRED), element[0]), role
            )
        elif name not in _LEFT_OUT:
            self._visit_content(element, name, role)

    def _visit_content(self, element: Element, name: str, role: Role) -> None:
        is_division = _DIVISION.fullmatch(name) is not None
        if is_division or name in _PARAGRAPHS:
            self._end_paragraph(role)
        self._is_new_division |= is_division
        if name == "head" and _DIVISION.fullmatch(local_name(element.getparent())):
            role = "heading"
        self._add(element.text)
        for child in element:
            self.visit(child, role)
            self._add(" " if local_name(child) == "cell" else child.tail)
        if is_division or name in _PARAGRAPHS:
            self._end_paragraph(role)
        self._is_new_division |= is_division

    def _add(self, text: str | None) -> None:
        if text and self._pieces[-1:] == [""]:
            text = text.lstrip()
        if text and (self._pieces or not text.isspace()):
            if not self._pieces:
                self._first_page = self._page
            self._pieces.append(text)

    def _break_line(self, *, is_in_word: bool) -> None:
        while self._pieces and (not self._pieces[-1].strip() or self._pieces[-1] == _LINE):
            self._pieces.pop()
        if self._pieces and is_in_word:
            self._pieces[-1:] = [self._pieces[-1].rstrip().rstrip("".join(HYPHENS)), ""]
        elif self._pieces:
            self._pieces.append(_LINE)

    def _end_paragraph(self, role: Role) -> None:
        text = "\n".join(map(squeeze, "".join(self._pieces).split(_LINE)))
        blocks = [Block(text, role)] * bool(self._pieces) + [Block(note) for note in self._notes if note]
        self._pieces, self._notes = [], []
        if not blocks:
            return
        last = self.items[-1] if self.items else None
        # The heading of a part stays with its first chapter.
        is_open = last and all(block.role == "heading" for block in last.blocks)
        if last is None or (not is_open and (self._is_new_division or last.page != self._first_page)):
            self.items.append(Item(str(len(self.items) + 1), page=self._first_page))
        self.items[-1].blocks += blocks
        self._is_new_division = False
