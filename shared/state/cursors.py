"""Cursor files: where a bot stopped in one feed."""

import logging
import re
from pathlib import Path

import msgspec

from shared.digest import digest
from shared.errors import SetupError
from shared.files import replacing

FORMAT_VERSION = 1
_log = logging.getLogger(__name__)


class _Versioned(msgspec.Struct):
    version: int


class _Saved(_Versioned):
    platform: str
    feed: str
    basis: str
    position: str | dict[str, str]


class Cursor:
    """A position holds for one platform and one `basis`: on another basis the feed is read from its start.

    That is always safe, since no bot does the same thing twice.
    """

    def __init__(self, folder: Path, bot: str, feed: str, platform: str, basis: str) -> None:
        readable = re.sub(r"\W+", "-", feed).strip("-")[-40:]
        self.path = folder / f"{bot}.{readable}.{digest(feed) % 16**8:08x}.json"
        self._feed = feed
        self._platform = platform
        self._basis = basis
        self._position = self._load()

    @property
    def position(self) -> str | None:
        """In a feed of posts."""
        return self._position if isinstance(self._position, str) else None

    @property
    def stamps(self) -> dict[str, str]:
        """In a feed of files: each file that is done, with the state that it was in."""
        return dict(self._position) if isinstance(self._position, dict) else {}

    def save(self, position: str | dict[str, str]) -> None:
        if position != self._position:
            saved = _Saved(FORMAT_VERSION, self._platform, self._feed, self._basis, position)
            with replacing(self.path) as file:
                file.write(msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
            self._position = dict(position) if isinstance(position, dict) else position

    def _load(self) -> str | dict[str, str] | None:
        try:
            content = self.path.read_bytes()
            if msgspec.json.decode(content, type=_Versioned).version > FORMAT_VERSION:
                raise SetupError(f"{self.path} was written by a newer pulsemap. Upgrade pulsemap.")
            saved = msgspec.json.decode(content, type=_Saved)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            _log.warning("%s is damaged (%s), so %s is read from its start", self.path, error, self._feed)
            return None
        require_same_platform(self.path, saved.platform, self._platform)
        return saved.position if saved.basis == self._basis else None


def require_same_platform(path: Path, saved: str, current: str) -> None:
    if saved != current:
        raise SetupError(
            f"{path} belongs to the platform {saved}, but this is {current}, where its post ids mean nothing. "
            "Give each platform a data folder of its own."
        )
