"""The output folder, which visitors may be reading and which may hold the operator's own files.

Every file but index.html is named after its content and never changes. A build adds files, then
replaces index.html in one step, then removes the files that only the old page used.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import msgspec

from shared.errors import SetupError
from shared.files import replacing

FILES_FOLDER = "pulsemap"
GENERATOR_TAG = '<meta name="generator" content="pulsemap">'
HASHED_NAME = re.compile(r"[a-z]+\.(?P<digest>[0-9a-f]{16})\.(?:js|css)")
_DRAFT_NAME = re.compile(rf"\.{HASHED_NAME.pattern}\.part")


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


class SiteFolder:
    def __init__(self, root: Path) -> None:
        self._page = root / "index.html"
        self._files = root / FILES_FOLDER
        self._added: list[Path] = []
        self.lock_path = self._files / ".lock"
        self.receipt_path = self._files / ".receipt.json"
        self.in_use: set[str] = set()

    def claim(self) -> None:
        """Make the folder, unless it holds someone else's page."""
        if self._page.exists() and GENERATOR_TAG.encode() not in self._page.read_bytes():
            raise SetupError(f"{self._page} was not written by pulsemap: move it, or choose another folder")
        self._files.mkdir(parents=True, exist_ok=True)

    def holds(self, page_digest: str, names: Iterable[str]) -> bool:
        return self._has_page(page_digest) and {path.name for path in self._files.iterdir()} >= set(names)

    def add(self, kind: str, suffix: str, content: bytes) -> str:
        """Store a file and return its name."""
        name = f"{kind}.{_digest(content)}.{suffix}"
        path = self._files / name
        if not path.exists():
            with replacing(path) as file:
                file.write(content)
            self._added.append(path)
        self.in_use.add(name)
        return name

    def add_data(self, kind: str, data: object) -> str:
        """Store JSON as a script, the only data that a page opened from disk may load (see loader.js)."""
        return self.add(kind, "js", b"receive(%b)\n" % msgspec.json.encode(data))

    def publish(self, page: str) -> str:
        """Switch visitors to the new page, and return its digest."""
        content = page.encode()
        digest = _digest(content)
        if not self._has_page(digest):
            with replacing(self._page) as file:
                file.write(content)
        self._added.clear()
        return digest

    @contextmanager
    def discarding_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            for path in self._added:
                path.unlink()
            raise

    def remove_unused(self) -> None:
        for path in list(self._files.iterdir()):
            if path.name not in self.in_use and _is_ours(path):
                path.unlink()

    def _has_page(self, digest: str) -> bool:
        return self._page.exists() and _digest(self._page.read_bytes()) == digest


def _is_ours(path: Path) -> bool:
    """A name that fits the content proves it, even for what a killed build left unrecorded."""
    if not path.is_file():
        return False
    if match := HASHED_NAME.fullmatch(path.name):
        return match["digest"] == _digest(path.read_bytes())
    return _DRAFT_NAME.fullmatch(path.name) is not None
