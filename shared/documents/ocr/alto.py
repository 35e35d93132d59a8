"""ALTO, versions 1 to 4: a page's blocks, and the areas of it that a METS file names."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from shared.documents.ocr.extras import has_many_figures
from shared.documents.ocr.issues import Block, Page, Role
from shared.documents.ocr.parsing import Element, local_name, number_in
from shared.documents.ocr.prose import HYPHENS, SENTENCE_ENDS, SOFT_HYPHEN

_LINE = "\n"
_PARAGRAPH = "\0"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("advertisement", "advert", "ad", "publicité"), "advert"),
    **dict.fromkeys(("table", "tableau"), "table"),
}
_LONGEST_RUNNING_HEAD = 12  # words
_INDENT = 0.4  # of a line's height
_SHORT_LINE = 0.85  # of the next one's width


def read_pages(root: Element) -> Iterator[Page]:
    for page in root.iter("{*}Page"):
        yield Sheet(page).rest()


class Sheet:
    """A page's words, lines and blocks in one row, from which stretches are taken, each only once.

    Most of the time goes into touching each word, so that is done in as few and as plain loops as can be.
    """

    def __init__(self, page: Element) -> None:
        self._page = page
        self._namespace = namespace = page.tag.removesuffix(local_name(page))
        tags = (f"{namespace}{name}" for name in ("String", "TextLine", "TextBlock"))
        self._row: list[Element] = list(page.iter(*tags))
        self._words: list[str] = [element.get(b"CONTENT") for element in self._row]
        self._is_taken = bytearray(len(self._row))
        self._breaks = [index for index, word in enumerate(self._words) if word is None]
        self._blocks: list[int] = []
        self._mark_breaks()
        self._confidences = self._read_confidences()

    def take(self, begin: str, end: str | None, role: Role = "text") -> list[Block] | None:
        """From one element to the end of another. None if the page has no such."""
        first, last = self._span(begin), self._span(end or begin)
        return self._take(first[0], last[1], role) if first and last else None

    def rest(self) -> Page:
        """What has not been taken, without the running head."""
        printed = (self._page.get("PRINTED_IMG_NR") or "").strip("[] ") or None
        margin = self._page.find(f"{self._namespace}TopMargin")
        if margin is not None and len(margin):
            start, end = self._extent(margin)
            head = " ".join(self._words[start:end]).replace(_PARAGRAPH, "")
            if len(head.split()) <= _LONGEST_RUNNING_HEAD and (printed or has_many_figures(head, 0)):
                self._take(start, end, "text")
        places = [(element.get("HPOS"), element.get("VPOS")) for element in self._row[:3] + self._row[-3:]]
        return Page(self._take(0, len(self._row), "text"), printed, f"{self._page.get('WIDTH')} {places}")

    def _mark_breaks(self) -> None:
        row, words = self._row, self._words
        line_tag, block_tag = f"{self._namespace}TextLine", f"{self._namespace}TextBlock"
        previous = None  # the line before, in the same block
        for start, end in pairwise([*self._breaks, len(row)]):
            line = row[start]
            tag = line.tag
            if tag != line_tag:
                words[start] = _PARAGRAPH if tag == block_tag else ""
                if tag == block_tag:
                    self._blocks.append(start)
                    previous = None
                continue
            words[start] = _LINE
            if end == start + 1:
                continue
            if previous is None or words[start - 1].endswith(_LINE):
                self._drop_second_half(start, is_first=previous is None)
            elif words[start - 1].endswith(SENTENCE_ENDS) and _starts_paragraph(line, previous):
                words[start] = _PARAGRAPH
            last = row[end - 1]
            if last.get(b"SUBS_TYPE") == "HypPart1":
                words[end - 1] = _whole_word(words[end - 1], last.get(b"SUBS_CONTENT"))
            elif (after := last.getnext()) is not None and after.tag.endswith("HYP"):
                words[end - 1] = words[end - 1].rstrip("".join(HYPHENS)) + SOFT_HYPHEN
            previous = line

    def _drop_second_half(self, line: int, *, is_first: bool) -> None:
        """The first half has been replaced by the whole word, perhaps in another block or on another page."""
        half, word = self._row[line + 1], self._words[line + 1]
        if half.get(b"SUBS_TYPE") == "HypPart2":
            is_read = not is_first or half.get(b"SUBS_CONTENT", word) != word
        else:
            is_read = not is_first and self._words[line - 1].endswith(f"{word}{_LINE}")
        if is_read:
            self._words[line + 1] = ""

    def _read_confidences(self) -> list[str | None]:
        word = next(self._page.iter(f"{self._namespace}String"), None)
        name = b"CONFIDENCE" if word is not None and word.get("CONFIDENCE") else b"WC"
        return [element.get(name) for element in self._row]

    def _take(self, start: int, end: int, role: Role) -> list[Block]:
        blocks = []
        while (start := self._is_taken.find(0, start, end)) >= 0:
            index = bisect_right(self._blocks, start)
            stop = min(end, self._next(self._blocks, start))
            if (taken := self._is_taken.find(1, start, stop)) >= 0:
                stop = taken
            self._is_taken[start:stop] = b"\1" * (stop - start)
            blocks += self._paragraphs(
                start, stop, role, self._row[self._blocks[index - 1]] if index else None
            )
            start = stop
        return blocks

    def _paragraphs(self, start: int, end: int, role: Role, block: Element | None) -> list[Block]:
        text = " ".join(filter(None, self._words[start:end]))
        text = text.replace("\n \n", "\n").replace(" \n", "\n").replace("\n ", "\n")
        declared = self._declared_type(block) if block is not None else ""
        if declared == "illustration" and max(map(len, text.split()), default=0) < 4:
            return []  # specks in a picture
        if role == "text" and declared in _ROLES:
            # Engines take columns of prose for a table, too.
            role = _ROLES[declared] if _ROLES[declared] != "table" or has_many_figures(text, 0.03) else role
        first, *others = [part for part in text.split(_PARAGRAPH) if part.strip()] or [""]
        total, rated = 0.0, 0
        with suppress(ValueError):
            values = list(map(float, filter(None, self._confidences[start:end])))
            total, rated = sum(values), len(values)
        total /= 100 if total > rated else 1  # some write percentages
        return [Block(first, role, total, rated), *(Block(part, role) for part in others)] if first else []

    def _declared_type(self, block: Element) -> str:
        for element in (block, *block.iterancestors(f"{self._namespace}ComposedBlock")):
            if declared := element.get("TYPE") or self._labels.get(element.get("TAGREFS")):
                return str(declared).lower()
        return ""

    @cached_property
    def _labels(self) -> dict[str | None, str]:
        tags = self._page.getroottree().find(f"{self._namespace}Tags")
        return {} if tags is None else {tag.get("ID", ""): tag.get("LABEL", "") for tag in tags}

    def _span(self, name: str) -> tuple[int, int] | None:
        if name in self._block_spans:
            return self._block_spans[name]
        if name not in self._edge_words and name in self._containers:
            return self._extent(self._containers[name])
        # Areas mostly start and end with a block, so the ids of the other words are seldom needed.
        index = self._edge_words.get(name) or self._all_words.get(name)
        if index is None:
            return None
        is_word = self._row[index].get("CONTENT") is not None
        return index, index + 1 if is_word else self._next(self._breaks, index)

    def _next(self, starts: list[int], index: int) -> int:
        position = bisect_right(starts, index)
        return starts[position] if position < len(starts) else len(self._row)

    @cached_property
    def _block_spans(self) -> dict[str, tuple[int, int]]:
        return {
            self._row[start].get("ID"): (start, end)
            for start, end in pairwise([*self._blocks, len(self._row)])
        }

    @cached_property
    def _containers(self) -> dict[str, Element]:
        names = ("Page", "PrintSpace", "ComposedBlock", "Illustration", "GraphicalElement")
        return {
            element.get("ID"): element for element in self._page.iter(*(self._namespace + n for n in names))
        }

    @cached_property
    def _edge_words(self) -> dict[str, int]:
        edges = (index for block in (*self._blocks, len(self._row)) for index in (block - 1, block + 2))
        return {self._row[index].get("ID"): index for index in edges if 0 <= index < len(self._row)}

    @cached_property
    def _all_words(self) -> dict[str, int]:
        return {element.get(b"ID"): index for index, element in enumerate(self._row)}

    @cached_property
    def _block_starts(self) -> dict[Element, int]:
        return {self._row[start]: start for start in self._blocks}

    def _extent(self, container: Element) -> tuple[int, int]:
        starts = [self._block_starts[block] for block in container.iter(f"{self._namespace}TextBlock")]
        return (starts[0], self._next(self._blocks, starts[-1])) if starts else (0, 0)


def _whole_word(half: str, whole: str | None) -> str:
    """It keeps the place of its break, where a hyphen may belong, and ends its line."""
    half = half.rstrip("".join(HYPHENS))
    if not whole or whole.rstrip("-") == half:
        return half + SOFT_HYPHEN
    rest = whole.removeprefix(half)
    return (
        f"{half}{SOFT_HYPHEN}{_LINE}{rest}{_LINE}" if rest != whole and rest[0].isalpha() else whole + _LINE
    )


def _starts_paragraph(line: Element, previous: Element) -> bool:
    """A block may be a whole column. After a full stop, an indent or a short line shows where it divides."""
    indent = number_in(line.get(b"HPOS")) - number_in(previous.get(b"HPOS"))
    if indent > _INDENT * number_in(line.get(b"HEIGHT")):
        return True
    return number_in(previous.get(b"WIDTH")) < _SHORT_LINE * number_in(line.get(b"WIDTH"))
