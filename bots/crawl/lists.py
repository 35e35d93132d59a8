"""The addresses in a list as people keep it: plain lines, a table, or a browser's bookmarks."""

import csv
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from shared.documents.markup import parse_html
from shared.web.urls import is_web_url

_ADDRESS = re.compile(r"https?://(?:(?![,;]https?://)[^\s<>\"|])+", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/\S*)?", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:url|uri|link|address|adresse|seed)", re.IGNORECASE)
# With no header to tell of columns, this is taken for the next cell. "Boston,_Massachusetts" has none.
_NEXT_CELL = re.compile(r";[^/=;]*$|,(?:[A-Z][^/=,]*$|\d{4}-\d\d-\d\d)")
_BOOKMARK_KEYS = ("url", "uri")  # in Chrome's and in Firefox's JSON
_LONGEST_LINE = 10_000


def links_in_list(text: str) -> list[str]:
    text = text.lstrip("\ufeff \t\n")
    if re.search(r"<a\s[^<>]{0,500}href", text, re.IGNORECASE):  # how every browser exports its bookmarks
        return [link for link in map(str.strip, parse_html(text).xpath("//a/@href")) if is_web_url(link)]
    if text.startswith(("{", "[")):
        with suppress(msgspec.DecodeError):  # else it may have a record on each line
            return list(_bookmarks(msgspec.json.decode(text)))
    lines = (html.unescape(text) if text.startswith("<?xml") else text).split("\n")
    return list(_listed(line.strip()[:_LONGEST_LINE] for line in lines))


def links_in_text(text: str) -> list[str]:
    return [_trimmed(link, ".,;:!?'’”»…") for link in _ADDRESS.findall(text)]


def _listed(lines: Iterator[str]) -> Iterator[str]:
    separator = None
    for line in lines:
        if line.startswith("#"):
            continue
        if "://" not in line:
            if _BARE_HOST.fullmatch(bare := line.strip('",;')):
                yield f"https://{bare}"
            elif _HEADING.search(line):
                separator = separator or next((each for each in "\t;," if each in line), None)
        elif separator:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            yield from (link for cell in cells for link in _ADDRESS.findall(cell))
        else:
            yield from (_trimmed(_NEXT_CELL.split(link)[0], ",;") for link in _ADDRESS.findall(line))


def _trimmed(link: str, punctuation: str) -> str:
    """A closing bracket belongs to the address if the opening one does."""
    link = link.rstrip(punctuation)
    return link[:-1] if link.endswith(")") and link.count(")") > link.count("(") else link


def _bookmarks(node: Any) -> Iterator[str]:
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        if not isinstance(child, str):
            yield from _bookmarks(child)
        elif is_web_url(child) and (key in _BOOKMARK_KEYS or isinstance(key, int)):
            yield child
