"""A text as its paragraphs and headings, whatever format it came in."""

from collections.abc import Iterable
from typing import NamedTuple


class Block(NamedTuple):
    text: str
    level: int = 0  # of a heading, 1 being the highest
    is_note: bool = False  # a footnote, which never starts an entry or a chapter


def text_of_blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(line.text for line in lines_of(blocks))


def lines_of(blocks: Iterable[Block]) -> list[Block]:
    """A block for each line, with a blank one between paragraphs. A heading is always one line."""
    lines: list[Block] = []
    for block in blocks:
        parts = [block.text] if block.level else block.text.split("\n")
        if texts := [text for part in parts if (text := " ".join(part.split()))]:
            lines += [Block(text, block.level, block.is_note) for text in texts]
            lines.append(Block(""))
    return lines[:-1]
