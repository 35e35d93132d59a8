"""What JSON and JSON Lines have in common."""

import json
from collections.abc import Iterator
from typing import Any

from shared.documents.records import Record, field_name
from shared.documents.source import UnreadableError, explain

DECODER = json.JSONDecoder(strict=False)  # people type tabs and line breaks into strings


def records_in(value: Any, place: str) -> Iterator[Record]:
    """The value itself, or the records that it wraps, as in {"articles": [...]}."""
    wrapped = _wrapped_records(value) if isinstance(value, dict) else value
    if isinstance(wrapped, list):
        yield from (Record(f"{place}, record {number}", item) for number, item in enumerate(wrapped, 1))
    else:
        yield Record(place, value)


def syntax_error(error: Exception) -> UnreadableError:
    if isinstance(error, json.JSONDecodeError):
        near = error.doc[max(0, error.pos - 15) : error.pos + 15]
        return UnreadableError(f"broken JSON near {near!r} ({error.msg.removesuffix(' at').lower()})")
    return UnreadableError(explain(error))


def _wrapped_records(value: dict[str, Any]) -> list[Any] | None:
    if _has_text(value):
        return None
    lists = [items for items in value.values() if isinstance(items, list) and any(map(_has_text, items))]
    return [item for items in lists for item in items] or None


def _has_text(value: Any) -> bool:
    return isinstance(value, dict) and ("text" in value or "text" in map(field_name, value))
