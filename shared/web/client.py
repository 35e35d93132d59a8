"""The project's one HTTP client."""

import ipaddress
import socket
import time
from importlib.metadata import PackageNotFoundError, version
from typing import IO, NamedTuple
from urllib.parse import urljoin

import requests
import urllib3

from shared.errors import PulsemapError
from shared.web.urls import is_web_url

SILENCE_SECONDS = 30.0
DOWNLOAD_SECONDS = 30 * 60.0
MAX_DOWNLOAD_BYTES = 2 * 2**30
MAX_REDIRECTS = 10


class WebError(PulsemapError):
    """A URL that could not be fetched."""


class Download(NamedTuple):
    url: str  # after redirects
    content_type: str


def download(url: str, into: IO[bytes], *, max_bytes: int = MAX_DOWNLOAD_BYTES) -> Download:
    """Write the body into a file, or raise WebError. `url` itself may be private: the operator named it."""
    try:
        with _Session() as session, _follow_redirects(session, url) as response:
            if response.status_code != 200:
                raise WebError(f"the server answered {response.status_code} {response.reason}")
            _copy_body(response, into, max_bytes)
            return Download(response.url, response.headers.get("Content-Type", ""))
    except (requests.Timeout, urllib3.exceptions.ReadTimeoutError) as error:
        raise WebError(f"the server was silent for {SILENCE_SECONDS:g} seconds") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise WebError(f"the download failed: {_first_cause(error)}") from error


def is_public_host(host: str) -> bool:
    try:
        found = socket.getaddrinfo(host.strip("[]"), None)
    except socket.gaierror:
        return True  # only a proxy could reach it
    return all(ipaddress.ip_address(address[0]).is_global for *_, address in found)


class _Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = _user_agent()

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Keep requests away from redirects: it would read their bodies without a limit."""


def _follow_redirects(session: _Session, url: str) -> requests.Response:
    has_been_public = False
    for _ in range(MAX_REDIRECTS + 1):
        # Check the host as it will be sent, not as another parser would read it.
        sent_url = requests.Request("GET", url).prepare().url or url
        is_public = is_public_host(urllib3.util.parse_url(sent_url).host or "")
        if has_been_public and not is_public:
            raise WebError(f"refused a redirect to {url}, which is a private or local address")
        has_been_public = is_public
        response = session.get(sent_url, stream=True, timeout=SILENCE_SECONDS)
        if not response.is_redirect:
            return response
        response.close()
        url = urljoin(sent_url, requests.Session.get_redirect_target(session, response))
        if not is_web_url(url):
            raise WebError(f"refused a redirect to {url}, which is not a web address")
    raise WebError(f"more than {MAX_REDIRECTS} redirects")


def _copy_body(response: requests.Response, into: IO[bytes], max_bytes: int) -> None:
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    announced = response.raw.length_remaining or 0
    size = 0
    while chunk := response.raw.read1(2**16, decode_content=True):
        size += len(chunk)
        if max(size, announced) > max_bytes:
            raise WebError(f"larger than {max_bytes:,} bytes: download it yourself and give the file")
        if time.monotonic() > deadline:
            raise WebError(f"still not downloaded after {DOWNLOAD_SECONDS:g} seconds")
        into.write(chunk)


def _user_agent() -> str:
    try:
        name = f"pulsemap/{version('pulsemap')}"
    except PackageNotFoundError:
        name = "pulsemap"
    return f"{name} (a bot that maps news and archives)"


def _first_cause(error: BaseException) -> BaseException:
    """The root of the chain says "Connection refused", where the wrappers describe connection pools."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
