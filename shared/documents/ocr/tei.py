"""TEI: a document for each division or dated entry, and for each page within it where pages are marked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from shared.documents.markup import squeeze
from shared.documents.model import Document, Mark
from shared.documents.ocr.issues import Block, Issue, Item, Role, describe_issue, is_day
from shared.documents.ocr.names import stem
from shared.documents.ocr.parsing import Element, Fail, attribute, local_name, parse, text_at
from shared.documents.ocr.prose import HYPHENS, running_text
from shared.documents.ocr.tei_dates import DIVISIONS, date_of_work, dates_of_entries, is_entry
from shared.documents.ocr.tei_editorial import has_register, remove_editorial
from shared.documents.ocr.tei_marks import NAMES, Register
from shared.documents.ocr.work import failing
from shared.documents.sifting import LeftOut
from shared.documents.source import UnreadableError
from shared.errors import ReportFailure

_PARAGRAPHS = frozenset(
    "p head l item row ab sp speaker stage dateline byline signed salute trailer opener closer titlePart "
    "docAuthor docImprint epigraph label".split()
)
_NUMBERED = ("chapter", "book", "part", "canto", "act")
_LINE = "\0"  # an end of line in the file is only a space
_EDITORS_NOTES = "notes by the editors of a TEI text"


@dataclass
class _Part:
    """What becomes one document."""

    item: Item
    date: str | None = None
    chapter: str | None = None
    names: list[Element] = field(default_factory=list)


def read(name: str, content: bytes, report: ReportFailure) -> Iterator[Document]:
    root = parse(content, fail := failing(report, name), keep_spaces=True)
    for element in root.iter():
        element.tag = local_name(element)
    register = Register(root)
    may_be_empty = has_register(root)  # an edition's index of places or persons
    works = list(root.iter("TEI", "TEI.2"))
    for number, work in enumerate(works, 1):
        if notes := remove_editorial(work):
            report(LeftOut(name, _EDITORS_NOTES).times(notes))
        for document in _documents(
            work, _describe(name, work, number if works[1:] else None, fail), register
        ):
            may_be_empty = True
            yield document
    if not may_be_empty:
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
        date=date_of_work(work),
        lang=attribute(work, "lang")
        or next((attribute(text, "lang") for text in work.iterfind("text")), None),
        layout=text_at(work, "teiHeader/fileDesc/titleStmt/author"),
    )


def _documents(work: Element, issue: Issue, register: Register) -> Iterator[Document]:
    dates = dates_of_entries(work)
    reader = _Reader(issue.date, dates, _chapters(work, dates))
    for text in work.iterfind("text"):
        reader.visit(text)
    for number, part in enumerate(reader.parts, 1):
        for document in replace(issue, date=part.date).documents([part.item], number):
            document.chapter = part.chapter if part.chapter != issue.publication else None
            document.marks = _marks(part.names, register, f"{document.title or ''}\n{document.text}")
            if document.extra == "recurring":  # a short letter under the work's title is no masthead
                document.extra = None
            yield document


def _marks(names: list[Element], register: Register, text: str) -> tuple[Mark, ...]:
    marks = dict.fromkeys(filter(None, (register.mark(name, _text_of(name).strip(" ,;")) for name in names)))
    located = {mark.text for mark in marks if mark.point or mark.ref}
    return tuple(
        mark
        for mark in marks
        if mark.text in text and (mark.point or mark.ref or mark.kind == "person" or mark.text not in located)
    )


def _chapters(work: Element, dates: dict[Element, str | None]) -> dict[Element, str]:
    """The name by which each division is cited. A letter or an entry is cited by its date."""
    names: dict[Element, str] = {}
    for division in work.iter(*DIVISIONS):
        is_in_chapter = any(outer.get("type") == "chapter" for outer in division.iterancestors())
        if is_in_chapter or is_entry(division) or is_day(dates.get(division)):
            continue
        kind, number = division.get("subtype") or division.get("type", ""), division.get("n")
        if heading := squeeze(" ".join(map(_text_of, division.iterfind("head")))):
            names[division] = heading
        elif number and kind.lower() in _NUMBERED:
            names[division] = f"{kind.capitalize()} {number}"
    uses = Counter(names.values())
    for division, name in names.items():  # where each book has a "Chapter 1"
        if uses[name] > 1 and (outer := names.get(division.getparent())):
            names[division] = f"{outer.rstrip('.')}, {name}"
    return names


def _text_of(element: Element) -> str:
    if not len(element):
        return running_text([squeeze(element.text or "")])
    reader = _Reader(None, {}, {})
    reader.visit(element)
    reader.end_paragraph("text")
    return running_text(block.text for part in reader.parts for block in part.item.blocks).partition("\n")[0]


class _Reader:
    def __init__(
        self, date: str | None, dates: dict[Element, str | None], chapters: dict[Element, str]
    ) -> None:
        self.parts: list[_Part] = []
        self._dates, self._chapters = dates, chapters
        self._date = date
        self._chapter: str | None = None
        self._pieces: list[str] = []
        self._notes: list[Element] = []
        self._names: list[Element] = []
        self._page: str | None = None
        self._first_page: str | None = None  # of the paragraph that is being read
        self._is_new_division = True

    def visit(self, element: Element, role: Role = "text") -> None:
        if element.tag == "pb":
            self._page = (element.get("n") or "").strip("[] ") or self._page
        if element.tag in ("lb", "pb", "cb"):
            self._break_line(is_in_word=element.get("break") == "no")
        elif element.tag == "note":
            self._notes.append(element)
            self._names += element.iter(*NAMES)
        elif element.tag in DIVISIONS:
            outer = self._date, self._chapter
            self._begin_part(element, role)
            self._visit_content(element, role)
            self._begin_part(element, role)
            self._date, self._chapter = outer
        elif element.tag in _PARAGRAPHS:
            self.end_paragraph(role)
            if element in self._dates and self._dates[element] != self._date:
                self._begin_part(element, role)
            is_heading = element.tag == "head" and element.getparent().tag in DIVISIONS
            self._visit_content(element, "heading" if is_heading else role)
            self.end_paragraph("heading" if is_heading else role)
        else:
            self._visit_content(element, role)

    def _begin_part(self, element: Element, role: Role) -> None:
        self.end_paragraph(role)
        self._is_new_division = True
        self._date = self._dates.get(element, self._date)
        self._chapter = self._chapters.get(element, self._chapter)

    def _visit_content(self, element: Element, role: Role) -> None:
        if element.tag in NAMES:
            self._names.append(element)
        self._add(element.text)
        for child in element:
            self.visit(child, role)
            self._add(" " if child.tag == "cell" else child.tail)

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

    def end_paragraph(self, role: Role) -> None:
        text = "\n".join(map(squeeze, "".join(self._pieces).split(_LINE)))
        notes = filter(None, (squeeze("".join(note.itertext())) for note in self._notes))
        blocks = [Block(text, role)] * bool(self._pieces) + list(map(Block, notes))
        self._pieces, self._notes = [], []
        if not blocks:
            return
        last = self.parts[-1].item if self.parts else None
        # The heading of a part stays with its first chapter.
        is_open = last and all(block.role == "heading" for block in last.blocks)
        if last is None or (not is_open and (self._is_new_division or last.page != self._first_page)):
            self.parts.append(_Part(Item(str(len(self.parts) + 1), page=self._first_page)))
        part = self.parts[-1]
        part.item.blocks += blocks
        part.names += self._names
        part.date, part.chapter = self._date, self._chapter
        self._names, self._is_new_division = [], False
