"""What a collection is: its name, size, span, languages and sites, under Hypercane's keys where it has any."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from bots.curator.items import Item, domain_of
from shared.documents import Options
from shared.documents.fetching import open_client
from shared.documents.markup import parse_html, squeeze
from shared.documents.remote import is_remote
from shared.errors import PulsemapError
from shared.web import archive_it
from shared.web.selection import comparable
from shared.web.urls import without_secrets

_MOST_NAMED = 3
_MOST_LISTED = 20
_LARGEST_PAGE = 2**22
_SUFFIXES = re.compile(r"(?:\.[a-z][a-z\d]{1,4}){1,2}$", re.IGNORECASE)
_LABELS = {"Collected by:": "collected_by", "Archived since:": "archived_since", "Subject:": "subject"}


def name_of(inputs: Sequence[str], options: Options) -> str:
    """Fit to be shown to others: never a whole path."""
    names = dict.fromkeys(_name(argument, options) for argument in inputs[:_MOST_NAMED])
    return ", ".join([*names, "…"] if len(inputs) > _MOST_NAMED else names)


def _name(argument: str, options: Options) -> str:
    if name := described(argument, options).get("name"):
        return str(name)
    if is_remote(argument):
        return domain_of(
            f"//{without_secrets(argument).rpartition('://')[2]}"
        )  # a TimeMap's is that of its page
    name = "standard input" if argument == "-" else Path(argument).resolve().name
    return (_SUFFIXES.sub("", name) or name).encode(errors="replace").decode()


def describe(items: Iterable[Item], inputs: Sequence[str], options: Options) -> dict[str, Any]:
    items = list(items)
    seeds = list({comparable(item.original): item for item in items if item.original}.values())
    dates = sorted(filter(None, (item.date for item in items)))
    captures = sorted(filter(None, (item.captured for item in items)))
    return (
        {"name": name_of(inputs, options)}
        | (described(inputs[0], options) if len(inputs) == 1 else {})
        | {
            "number_of_documents": len(items),
            "number_of_mementos": len(captures),
            "number_of_original_resources": len(seeds),
            "first_date": min(dates, default=None),
            "last_date": max(dates, default=None),
            "documents_by_year": dict(Counter(each[:4] for each in dates)),
            "languages": dict(Counter(item.lang or "und" for item in items).most_common()),
            "domains": dict(Counter(filter(None, (item.domain for item in items))).most_common(_MOST_LISTED)),
        }
        | (_lifespan(captures[0], captures[-1]) if captures else {})
        | (_seed_statistics(seeds) if seeds else {})
    )


def described(argument: str, options: Options) -> dict[str, Any]:
    """What an Archive-It collection's page says of it, once that has been read. Empty for any other input."""
    html = ""
    with suppress(OSError, PulsemapError):
        if "/collections/" in (url := archive_it.url_of(argument)) and is_remote(argument):
            with open_client(argument, replace(options, offline=True)) as client:
                html = client.get(url).read().decode(errors="replace")
        elif Path(argument).is_file() and Path(argument).stat().st_size < _LARGEST_PAGE:
            html = Path(argument).read_text("utf-8", "replace")
    if not archive_it.is_collection_page(html):
        return {}
    facts: dict[str, Any] = {}
    for box in parse_html(html).find_class("entity-meta")[:1]:
        for link in box.xpath("h1/a[@href]"):
            uri = urljoin(archive_it.SITE, link.get("href"))
            facts = {"name": squeeze(link.text_content()), "id": uri.rpartition("/")[2], "uri": uri}
        for paragraph in box.iter("p"):
            text = squeeze(paragraph.text_content())
            if key := _LABELS.get(label := squeeze(paragraph.findtext("b") or "")):
                subjects = [squeeze(link.text_content()) for link in paragraph.iter("a")]
                facts[key] = subjects if key == "subject" else text.removeprefix(label).strip()
            elif "seamTextPara" in paragraph.classes:
                facts.setdefault("description", text)
    return facts


def _lifespan(first: str, last: str) -> dict[str, Any]:
    days = (date.fromisoformat(last[:10]) - date.fromisoformat(first[:10])).days
    return {"first_memento_datetime": first, "last_memento_datetime": last, "lifespan_days": days}


def _seed_statistics(seeds: Sequence[Item]) -> dict[str, Any]:
    """A diversity is 0 if all seeds are alike, and 1 if all differ."""
    depths, count = Counter(seed.depth for seed in seeds), len(seeds)
    return {
        "domain diversity": round((len({seed.domain for seed in seeds}) - 1) / max(count - 1, 1), 4),
        "path depth diversity": round((len(depths) - 1) / max(count - 1, 1), 4),
        "most frequent path depth": depths.most_common(1)[0][0],
        "percentage of top-level URIs": round(100 * depths[0] / count, 2),
        "query string percentage": round(
            100 * sum("?" in (seed.original or "") for seed in seeds) / count, 2
        ),
    }
