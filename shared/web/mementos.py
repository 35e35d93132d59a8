"""Captures that a web archive serves, by the Memento protocol of RFC 7089."""

import re
from contextlib import suppress
from datetime import datetime
from email.utils import format_datetime
from typing import NamedTuple

from shared.web.client import DAY, FOR_EVER, Client
from shared.web.errors import WebError
from shared.web.links import find_links
from shared.web.moments import read_moment
from shared.web.response import Response
from shared.web.transport import PAGE, Limit
from shared.web.urls import is_web_url, without_secrets

DEFAULT_TIMEGATE = "https://web.archive.org/web/"

# Wayback, pywb and their kin: the moment, perhaps a mode such as if_, and the original address.
_WAYBACK = re.compile(
    r"(?P<archive>https?://[^?#]*?/)(?P<moment>(?:19|20)\d{6,12})(?:[a-z]{2}_)?/"
    r"(?P<original>(?:https?:/|[\w-]+\.[\w.-]+(?:[:/]|$)).*)"
)


class Memento(NamedTuple):
    url: str  # where a person can see it
    original: str
    captured: str | None
    response: Response  # its status is the one that was captured


def told_by_address(url: str) -> tuple[str, str] | None:
    """The original address and the moment, if this looks like a memento's."""
    with suppress(ValueError):
        if (found := _WAYBACK.match(url)) and (len(found["moment"]) == 14 or found["original"][:4] == "http"):
            original = re.sub(r"^(?:(https?):/+)?", lambda start: f"{start[1] or 'http'}://", found["original"])
            return original, read_moment(found["moment"])
    return None


def get_memento(client: Client, url: str, limit: Limit = PAGE) -> Memento:
    """As it was captured, without the archive's banner, wherever the archive offers that."""
    raw = _in_mode(url, "id_")
    response = client.get(raw, limit=limit, fresh_for=FOR_EVER, on_redirect=_raw)
    if raw != url and response.status in (400, 404) and "Memento-Datetime" not in response.headers:
        response.body.close()
        response = client.get(url, limit=limit, fresh_for=FOR_EVER)
    return _require_memento(response)


def get_nearest(client: Client, timegate: str, original: str, moment: datetime | None = None) -> Memento:
    """The capture that the TimeGate has nearest to the moment, or else its latest."""
    headers = {"Accept-Datetime": format_datetime(moment, usegmt=True)} if moment else None
    url = timegate + ("" if timegate.endswith(("/", "=")) else "/") + without_secrets(original)
    response = client.get(url, headers=headers, fresh_for=DAY, on_redirect=_raw)
    if response.status == 404 and "Memento-Datetime" not in response.headers:
        response.body.close()
        raise WebError("the archive has no capture of it", "status")
    return _require_memento(response)


def as_memento(response: Response) -> Memento | None:
    # A TimeGate that answers in the memento's place says where that is.
    url = response.headers.get("Content-Location", "")
    url = url if is_web_url(url) and not told_by_address(response.url) else response.url
    original, captured = told_by_address(url) or (None, None)
    if "Memento-Datetime" in response.headers:
        with suppress(ValueError):
            captured = read_moment(response.headers["Memento-Datetime"])
    elif not original or response.status != 200:
        return None
    stated = (link.url for link in find_links(response.headers.get("Link", "")) if "original" in link.relations)
    original = next(filter(is_web_url, stated), original)
    return Memento(_in_mode(url, ""), original or url, captured, response)


def _require_memento(response: Response) -> Memento:
    if memento := as_memento(response):
        return memento
    response.require_success().body.close()
    raise WebError("the answer is no memento: it has no Memento-Datetime", "status")


def _raw(url: str) -> str:
    return _in_mode(url, "id_")


def _in_mode(url: str, mode: str) -> str:
    found = _WAYBACK.match(url) if told_by_address(url) else None
    return f"{found['archive']}{found['moment']}{mode}/{found['original']}" if found else url
