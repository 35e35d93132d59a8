"""A note of the last build, by which the next one knows that it has nothing to do."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from maps.options import SiteOptions
from shared.files import replacing


class Problem(NamedTuple):
    source: int  # not its path: the receipt is uploaded with the site
    position: str
    reason: str


class Receipt(msgspec.Struct):
    inputs: str
    page: str
    files: list[str]
    geopulses: int
    problems: list[Problem]

    @classmethod
    def load(cls, path: Path) -> Self | None:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(msgspec.json.encode(self))


def fingerprint(sources: Sequence[Path], options: SiteOptions) -> str:
    """Changes with the sources, the options and this package itself. Reads no file's content."""
    code = sorted(path for path in Path(__file__).parent.rglob("*.*") if path.suffix != ".pyc")
    states = [_state(path) for path in (*sources, *code)]
    return sha256(repr((states, options)).encode()).hexdigest()


def _state(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode
