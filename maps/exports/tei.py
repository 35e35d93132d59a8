"""TEI P5: a division for each document and a paragraph for each passage, with its names of places marked.

shared/documents/ocr/tei_export.py reads it back.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from pulsemap.maps.exports.map_data import MapData
from pulsemap.maps.exports.model import Dot, ExportedPassage
from pulsemap.shared.documents.ocr.tei_export import EXPORT_TYPE
from pulsemap.shared.runtime.errors import PulsemapError
from pulsemap.shared.storage.unplaced_passages import UnplacedPassage, read_unplaced, unplaced_path
from pulsemap.shared.text.dates_in_words import date_in_words
from pulsemap.shared.text.iso_dates import calendar_day, date_parts, write_date
from pulsemap.shared.text.xml_text import xml_text

_LANGUAGE = re.compile(r"[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*")
_INTERPRETATION = (
    "Each paragraph is a passage of the map, and every place that the map has for it is marked with placeName. "
    "A program found the places. A name with cert='high' was checked by a person. "
    "Where the words that name a place are unknown or withheld, its name is supplied after the passage."
)


def write(data: MapData, file: BinaryIO) -> None:
    file.writelines(xml_text(line).encode() + b"\n" for line in _lines(data))


def _lines(data: MapData) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<TEI xmlns="http://www.tei-c.org/ns/1.0" type="{EXPORT_TYPE}">'
    yield f"""<teiHeader>
<fileDesc>
<titleStmt><title>{escape(data.options.title)}</title></titleStmt>
<publicationStmt><p>{escape(data.credits)}</p></publicationStmt>
<sourceDesc><p>Exported from pulsemap. Each division begins with its source.</p></sourceDesc>
</fileDesc>
<encodingDesc><editorialDecl><interpretation><p>{_INTERPRETATION}</p></interpretation></editorialDecl></encodingDesc>
</teiHeader>"""
    if not data.places:
        yield "<text><body><p/></body></text></TEI>"
        return
    yield "<standOff><listPlace>"
    yield from _places(data)
    yield "</listPlace></standOff>\n<text><body>"
    rest = _UnplacedPassages(data)
    for _, passages in groupby(data.passages(), attrgetter("account", "document", "source", "date")):
        yield from _division(passages, rest, data)
    yield "</body></text></TEI>"


def _places(data: MapData) -> Iterator[str]:
    names = defaultdict(list)
    for number, name in data.database.execute("SELECT DISTINCT place, name FROM dots WHERE name != ''"):
        names[number].append(name)
    for number, place in enumerate(data.places):
        parts: list[str | None] = [
            _element("placeName", escape(name)) for name in dict.fromkeys([place.name, *names[number]])
        ]
        parts.append(place.country and _element("country", "", key=place.country))
        parts.append(f"<location><geo>{place.lat:.5f} {place.lon:.5f}</geo></location>")
        parts.append(place.url and _element("idno", escape(place.url), type="URI"))
        yield f'<place xml:id="place-{number + 1}" type="{place.scale}">{"".join(filter(None, parts))}</place>'


class _UnplacedPassages:
    """The rest of the map's documents. There is none unless the site publishes whole documents."""

    def __init__(self, data: MapData) -> None:
        self._database = data.database
        self.is_known = bool(data.options.whole_documents) and unplaced_path(data.geopulses).exists()
        self._database.execute("CREATE TABLE unplaced (account, document, position, text)")
        try:
            self._add(read_unplaced(data.geopulses) if self.is_known else ())
        except ValueError as error:
            raise PulsemapError(f"cannot read {unplaced_path(data.geopulses)}: {error}") from error
        self._database.execute("CREATE INDEX of_document ON unplaced (document, account, position)")

    def _add(self, passages: Iterable[UnplacedPassage]) -> None:
        rows = ((each.account, each.document, each.passage, each.content) for each in passages)
        self._database.executemany("INSERT INTO unplaced VALUES (?, ?, ?, ?)", rows)

    def between(self, passage: ExportedPassage, start: int, end: float) -> Iterable[tuple[int, str]]:
        """Return the positions and texts in a passage's document, from `start` up to but without `end`."""
        query = (
            "SELECT position, text FROM unplaced WHERE document = ? AND account = ? AND position >= ? AND position < ?"
            " ORDER BY position"
        )
        return (
            self._database.execute(query, (passage.document, passage.account, start, end))
            if self.is_known
            else ()
        )


def _division(passages: Iterator[ExportedPassage], rest: _UnplacedPassages, data: MapData) -> Iterator[str]:
    first = next(passages)
    lang = first.lang if _LANGUAGE.fullmatch(first.lang or "") else None
    yield '<div type="document"' + (f' xml:lang="{lang}">' if lang else ">")
    yield _bibliography(first)
    gap = _element("gap", "", reason="notOnMap")
    expected = 0
    for position, paragraph in _paragraphs(first, passages, rest, data):
        if position > expected:
            yield gap
        yield paragraph
        expected = position + 1
    if not rest.is_known:
        yield _element("gap", "", reason="notOnMap", cert="unknown")  # the document may go on
    yield "</div>"


def _paragraphs(
    first: ExportedPassage, others: Iterator[ExportedPassage], rest: _UnplacedPassages, data: MapData
) -> Iterator[tuple[int, str]]:
    """Yield each passage of a document with its position, and with a page break if it begins another page."""

    def unplaced(start: int, end: float) -> Iterator[tuple[int, str]]:
        for position, text in rest.between(first, start, end):
            yield position, _element("p", _with_line_breaks(text), n=str(position + 1))

    page, start = None, 0
    for passage in chain([first], others):
        yield from unplaced(start, passage.position)
        page_break = _element("pb", "", n=passage.page) if passage.page not in (None, page) else ""
        yield passage.position, page_break + _element("p", _marked_text(passage), n=str(passage.position + 1))
        page, start = passage.page, passage.position + 1
    yield from unplaced(start, math.inf)


def _bibliography(passage: ExportedPassage) -> str:
    parts = [
        _element("title", escape(passage.source), type="source"),
        passage.title and _element("title", escape(passage.title), level="a"),
        passage.date and _date(passage.date, passage.lang),
        passage.record_id and _element("idno", escape(passage.record_id)),
        passage.link and _element("idno", escape(passage.link), type="URI"),
        passage.warning and _element("seg", escape(passage.warning), type="warning"),
    ]
    return _element("bibl", ", ".join(filter(None, parts)))


def _date(date: str, lang: str | None) -> str:
    """`when` has no year 0 and no Julian 29 February. `when-iso` takes any date as it is."""
    year, *rest = date_parts(date)
    words = escape(date_in_words(date, lang))
    if rest == [2, 29] and not calendar_day(date):
        return _element("date", words, **{"when-iso": date})
    return _element("date", words, when=write_date(year if year > 0 else year - 1, *rest))


def _marked_text(passage: ExportedPassage) -> str:
    text, done = passage.text, 0
    pieces: list[str] = []
    unmarked = {dot.place: dot for dot in passage.dots}
    mentions = sorted(((*span, dot) for dot in passage.dots for span in dot.mentions), key=itemgetter(0, 1))
    for start, end, dot in mentions:
        if start >= done:
            pieces += _with_line_breaks(text[done:start]), _place_name(dot, text[start:end])
            unmarked.pop(dot.place, None)
            done = end
    pieces.append(_with_line_breaks(text[done:]) if text else '<gap reason="withheld"/>')
    if unmarked:
        names = "; ".join(_place_name(dot, dot.name or "place") for dot in unmarked.values())
        pieces.append(f' <supplied reason="unmarked">[{names}]</supplied>')
    return "".join(pieces)


def _place_name(dot: Dot, words: str) -> str:
    key = dot.name if dot.name != words else None
    cert = "high" if dot.is_checked else None
    return _element("placeName", _with_line_breaks(words), ref=f"#place-{dot.place + 1}", key=key, cert=cert)


def _with_line_breaks(text: str) -> str:
    return escape(text).replace("\n", "<lb/>\n")


def _element(tag: str, markup: str, **attributes: str | None) -> str:
    start = _start_of_tag(tag, **attributes)
    return f"<{start}>{markup}</{tag}>" if markup else f"<{start}/>"


@lru_cache(maxsize=1 << 14)
def _start_of_tag(tag: str, **attributes: str | None) -> str:
    return "".join([tag, *(f" {name}={quoteattr(value)}" for name, value in attributes.items() if value)])
