"""Records, as JSON and tables hold them, become Documents."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from shared.documents.model import Document
from shared.documents.source import Source, StreamError, UnreadableError, check_decoded
from shared.errors import MinorFailure
from shared.geo import Point, read_focus
from shared.text.dates import AmbiguousDateError, DayOrder, order_shown_by, read_date
from shared.text.language import normalise_language
from shared.web.urls import is_web_url

FIELDS = frozenset({"text", "id", "title", "lang", "date", "url", "focus", "publication", "source", "page"})

# What spreadsheets, databases and catalogues write for a missing value.
BLANKS = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "unknown"})
_NO_DATE = frozenset({"n.d.", "s.d.", "o.d.", "o.j.", "undated"})
# Data frames turn a column of whole numbers into floats as soon as one is missing.
_WHOLE_NUMBER = re.compile(r"\d+\.0")
_LOOKAHEAD = 20_000  # records held back while waiting for a date that shows the file's order


class Record(NamedTuple):
    place: str
    value: Any  # a mapping of fields, or the UnreadableError that stands in for one


def field_name(heading: str) -> str:
    return heading.strip("\ufeff\u200b\xa0 \t\n").lower()


def read_records(source: Source, records: Iterable[Record]) -> Iterator[Document]:
    for number, ((place, fields), order) in enumerate(_with_day_order(map(_known_fields, records)), 1):
        try:
            if isinstance(fields, UnreadableError):
                raise fields
            document, problems = _to_document(fields, order, source.id_for(number))
        except UnreadableError as error:
            source.fail(str(error), place)
            continue
        for problem in problems:
            source.fail(f"{problem} (the record was read without it)", place, MinorFailure)
        document.record = number
        yield document


def _known_fields(record: Record) -> Record:
    place, value = record
    if isinstance(value, UnreadableError):
        return record
    if not isinstance(value, Mapping):
        return Record(place, UnreadableError('not a record: expected an object such as {"text": "…"}'))
    fields = {name: item for key, item in value.items() if (name := field_name(key)) in FIELDS}
    if "text" not in fields:
        found = ", ".join(map(repr, list(value)[:12])) or "no fields"
        return Record(place, UnreadableError(f"no 'text' field (it has {found})"))
    return Record(place, fields)


def _with_day_order(records: Iterable[Record]) -> Iterator[tuple[Record, DayOrder | None]]:
    """Pair each record with the order of day and month in its file, looking ahead where it needs one."""
    shown: set[DayOrder] = set()
    order: DayOrder | None = None
    held: deque[Record] = deque()
    try:
        for record in records:
            if evidence := order_shown_by(_written_date(record)):
                shown.add(evidence)
                order = evidence if len(shown) == 1 else None
            held.append(record)
            while held and (shown or len(held) > _LOOKAHEAD or not _is_ambiguous(held[0])):
                yield held.popleft(), order
    except (StreamError, UnreadableError):
        yield from ((record, order) for record in held)
        raise
    yield from ((record, order) for record in held)


def _written_date(record: Record) -> str:
    date = record.value.get("date") if isinstance(record.value, dict) else None
    return date.strip() if isinstance(date, str) else ""


def _is_ambiguous(record: Record) -> bool:
    try:
        if date := _written_date(record):
            read_date(date, None)
    except ValueError as error:
        return isinstance(error, AmbiguousDateError)
    return False


def _to_document(
    fields: dict[str, Any], order: DayOrder | None, default_id: str
) -> tuple[Document, list[str]]:
    """A bad optional field costs only that field, and comes back as a problem."""
    text = fields.pop("text")
    if text is not None and not isinstance(text, str):
        raise UnreadableError(f"'text' must be a string, not {repr(text)[:40]}")
    if not text or text.isspace():
        raise UnreadableError("the text is empty")
    values: dict[str, Any] = {}
    problems = []
    for name, value in fields.items():
        try:
            values[name] = _read_field(name, value, order)
        except (ValueError, UnreadableError) as error:
            problems.append(str(error))
    if origin := values.pop("source", None):
        name = "url" if is_web_url(origin) else "publication"
        values[name] = values.get(name) or origin
    own_id = values.pop("id", None)
    document_id = own_id or values.get("url") or default_id
    return Document(id=document_id, has_own_id=bool(own_id), text=check_decoded(text), **values), problems


def _read_field(name: str, value: Any, order: DayOrder | None) -> Point | str | None:
    if isinstance(value, list | dict):
        return _read_structure(name, value)
    text = _scalar_text(value)
    if name in ("id", "page") and _WHOLE_NUMBER.fullmatch(text):
        text = text.partition(".")[0]
    if name in ("id", "title"):
        return text or None
    if text.lower() in BLANKS:
        return None
    match name:
        case "lang":
            return None if text == "und" else normalise_language(text)
        case "date":
            return None if text.lower() in _NO_DATE else read_date(text, order)
        case "focus":
            return _read_focus(text)
        case "url" if not is_web_url(text):
            raise ValueError(f"the url {text[:80]!r} is not a web address: start it with https://")
    return text


def _read_structure(name: str, value: list[Any] | dict[str, Any]) -> Point | str | None:
    if not value or name == "source":  # exports often have a `source` object of their own
        return None
    if name == "focus" and isinstance(value, dict):
        raise ValueError(f"cannot read the focus {repr(value)[:40]}: write a name, or [longitude, latitude]")
    if name != "focus":
        raise ValueError(f"'{name}' must be a single value, not {repr(value)[:40]}")
    return _read_focus(", ".join(map(_scalar_text, value)))


def _read_focus(text: str) -> Point | str:
    focus = read_focus(text)
    if isinstance(focus, str) and not any(map(str.isalpha, focus)):
        raise ValueError(f"cannot read the focus {text[:40]!r}: write a name, or a point as 6.14, 46.2")
    return focus


def _scalar_text(value: Any) -> str:
    if isinstance(value, str):
        return check_decoded(value.strip())
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(value)
