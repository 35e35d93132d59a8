"""Damage that keeps most of an input, so that a parser gets far before it meets it."""

import copy
import re

from lxml import etree

ODD_VALUES = (
    *(
        "",
        " ",
        "0",
        "-1",
        "1.5",
        "1,5",
        "1e999",
        "nan",
        "9" * 5000,
        "²",
        "٣",
        "x",
        "-",
        "#",
        "..",
        "/",
        "a b",
    ),
    *("0000-00-00", "1900-02-30", "99/99/9999", "http://[", "%zz", "\u2028", "\u202e", "ß" * 300, "İ"),
)
_PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)


def mutate_text(dice, text, words=()):
    """Drop, repeat, swap or replace a few words and marks."""
    pieces = _PIECE.findall(text)
    for _ in range(dice.randint(1, 5)):
        start = dice.randrange(len(pieces) + 1)
        end = start + dice.choice((0, 1, 1, 1, 3, 20))
        own = dice.randrange(len(pieces) + 1)
        pieces[start:end] = dice.choice(
            (
                [],
                pieces[own : own + dice.randint(1, 6)],
                [dice.choice(ODD_VALUES)],
                [dice.choice(words or [""])],
            )
        )
    return "".join(pieces)


def mutate_xml(dice, content):
    """The result is still well formed. Rare elements and attributes are hit as often as common ones."""
    root = etree.fromstring(content)
    by_tag = {}
    for element in root.iter(etree.Element):
        by_tag.setdefault(element.tag, []).append(element)
    groups = list(by_tag.values())
    for _ in range(dice.randint(1, 12)):
        element, other = (dice.choice(dice.choice(groups)) for _ in range(2))
        parent, name = element.getparent(), dice.choice(element.keys() or ["ID"])
        match dice.randrange(8):
            case 0:
                element.attrib.pop(name, None)
            case 1 | 2:
                element.set(name, dice.choice(ODD_VALUES))
            case 3:
                element.set(name, dice.choice(other.values() or [""]))
            case 4:
                element.text = dice.choice((None, *ODD_VALUES))
            case 5 if parent is not None:
                parent.remove(element)
            case 6 if parent is not None:
                other.append(copy.deepcopy(element))
            case 7:
                element[:] = dice.choice(([], [etree.Comment("note"), *element]))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
