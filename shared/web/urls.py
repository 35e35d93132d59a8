"""Telling web addresses from other text, and keeping the credentials in them private."""

import re

from shared.text.links import LINK

_WEB_URL = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)
_USER = re.compile(r"(?<=://)[^/?#]*@")
_SESSION_IN_PATH = re.compile(r";jsessionid=[\w.!:-]*", re.IGNORECASE)
_SECRET = re.compile(
    r"""(?: (?:[\w-]*[_-])? (?:token|secret|password|passwd|pwd|auth|sig|signature|credential|session(?:id)?)=
          | (?:phpsessid|jsessionid|aspsessionid\w*)=
          | (?:api|access|auth|private|feed)[_-]?(?:key|token)= | x-amz-[\w-]+=
          | key=.{16}  # a short one is more likely the name of a page
        )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_web_url(text: str) -> bool:
    return _WEB_URL.match(text) is not None


def check_web_url(text: str) -> str:
    if not is_web_url(text):
        raise ValueError(f"{text!r} is not a web address: start it with https://")
    return text


def without_secrets(url: str) -> str:
    """The address with no user, password, or parameter that is named like a token."""
    address, hash_sign, fragment = _SESSION_IN_PATH.sub("", _USER.sub("", url, count=1)).partition("#")
    path, _, query = address.partition("?")
    parameters = query.split("&")
    kept = [parameter for parameter in parameters if not _SECRET.match(parameter)]
    if kept != parameters:
        address = f"{path}?{'&'.join(kept)}" if kept else path
    return address + hash_sign + fragment


def hide_secrets(message: str) -> str:
    return LINK.sub(lambda link: without_secrets(link[0]), message) if "://" in message else message
