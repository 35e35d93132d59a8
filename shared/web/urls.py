"""Telling web addresses from other text."""

import re

_WEB_URL = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)


def is_web_url(text: str) -> bool:
    return _WEB_URL.match(text) is not None
