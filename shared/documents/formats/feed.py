"""RSS and Atom: a document for each entry."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

from shared.documents.markup import html_to_text, root_element, squeeze
from shared.documents.model import Document
from shared.documents.source import Source, UnreadableError
from shared.text.dates import read_date
from shared.text.language import check_declared_language
from shared.times import write_time
from shared.web.urls import is_web_url

_ENTRY_END = re.compile(r"</(?:\w+:)?(?:item|entry)\s*>", re.IGNORECASE)
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_ENTITY = re.compile(r"<!ENTITY\s", re.IGNORECASE)
_GLOBAL_ID = re.compile(r"https?://|tag:|urn:", re.IGNORECASE)


def recognises(source: Source) -> bool:
    root = root_element(source.opening)
    return root in ("rss", "feed") or (root == "rdf" and "purl.org/rss/1.0" in source.opening)


def read(source: Source) -> Iterator[Document]:
    import feedparser

    # Without their declarations, entities cannot be expanded.
    xml = _ENTITY.sub("&lt;!ENTITY ", source.read_text().lstrip())
    parsed = feedparser.parse(
        io.BytesIO(xml.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,  # no markup is kept
        resolve_relative_uris=False,
    )
    source.may_be_empty = not parsed.bozo
    whole_entries = len(_ENTRY_END.findall(xml))
    is_cut = parsed.bozo and not _FEED_END.search(xml)
    for number, entry in enumerate(parsed.entries[: whole_entries if is_cut else None], 1):
        document = None
        with source.guard(f"entry {number}"):
            document = _to_document(entry, parsed.feed, source, number)
        if document:
            yield document
    if is_cut:
        raise UnreadableError(f"cut short after entry {whole_entries}")
    if parsed.bozo and len(parsed.entries) < whole_entries:
        raise UnreadableError(f"broken XML hides some of the entries ({parsed.bozo_exception})")


def _to_document(entry: Any, feed: Any, source: Source, number: int) -> Document:
    title = squeeze(_plain(entry.get("title_detail")))
    bodies = [*entry.get("content", ()), entry.get("summary_detail")]
    text = max(map(_plain, bodies), key=len) or title
    if not text:
        raise UnreadableError("the entry has neither text nor title")
    own_id = entry.get("id", "").strip()
    url = _link(entry, source.url or feed.get("link", ""))
    return Document(
        id=own_id or url or source.id_for(number),
        title=title if title and title != text else None,
        text=text,
        lang=check_declared_language(entry.get("language") or feed.get("language"), text),
        date=_date(entry, source, number),
        url=url,
        publication=squeeze(_plain(feed.get("title_detail"))) or None,
        record=number,
        has_own_id=bool(own_id),
        permanent_id=_qualified(own_id, feed, source) if own_id else url,
        is_feed_entry=True,
        published=_moment(entry),
    )


def _moment(entry: Any) -> str | None:
    parsed: Any = dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed")
    with suppress(TypeError, ValueError):
        return write_time(datetime(*parsed[:6]).replace(tzinfo=UTC))  # noqa: DTZ001
    return None


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    if "html" in detail.type:
        return html_to_text(detail.value)
    return str(detail.value).strip() if detail.type.startswith("text/") else ""


def _link(entry: Any, base: str) -> str | None:
    link = entry.get("link", "").strip()
    if link and link != entry.get("id"):  # feedparser offers any bare guid as the link
        link = urljoin(base, link)
    return link if is_web_url(link) else None


def _date(entry: Any, source: Source, number: int) -> str | None:
    """As the publisher wrote it: feedparser's own reading moves it to UTC and fills in missing parts."""
    field = next((name for name in ("published", "created", "updated") if dict.get(entry, name)), None)
    if field is None:
        return None
    try:
        return read_date(entry[field])
    except ValueError as error:
        with suppress(ValueError):  # RSS allows the two-digit years of e-mail
            return parsedate_to_datetime(entry[field]).date().isoformat()
        source.fail(f"{error} (the entry was read without it)", f"entry {number}")
        return None


def _qualified(entry_id: str, feed: Any, source: Source) -> str:
    """An id such as "1" means something only together with its feed."""
    if _GLOBAL_ID.match(entry_id):
        return entry_id
    own_link = next((link.get("href") for link in feed.get("links", ()) if link.get("rel") == "self"), None)
    description = squeeze(f"{feed.get('link', '')} {feed.get('title', '')}")
    return f"{own_link or (source.url and source.name) or description or source.name}#{entry_id}"
