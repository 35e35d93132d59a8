"""Files and folders, on disk or in a zip or tar file, behind one interface."""

import io
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from pulsemap.shared.documents.streams.source import describe_error
from pulsemap.shared.runtime.errors import Failure

_CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})


def is_clutter(name: str) -> bool:
    """Whether a file is hidden, or was left by a desktop or an office program."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


class File(ABC):
    name: str  # its whole path, through any zip that holds it

    @abstractmethod
    def open(self) -> IO[bytes]: ...

    @abstractmethod
    def size(self) -> int: ...

    def portable(self) -> "File":
        """Return the same file in a form that another process can open."""
        return self

    @property
    def base_name(self) -> str:
        return os.path.basename(self.name)  # noqa: PTH119 - a Path costs ten times as much


class FolderListing(NamedTuple):
    files: list[str]  # names, sorted
    folders: list[str]
    failures: list[Failure]


class Folder(ABC):
    name: str

    @abstractmethod
    def list(self) -> FolderListing: ...

    @abstractmethod
    def file(self, name: str) -> File: ...

    @abstractmethod
    def folder(self, name: str) -> "Folder": ...


@dataclass(frozen=True)
class MemoryFile(File):
    name: str
    content: bytes = field(repr=False)

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.content)

    def size(self) -> int:
        return len(self.content)


@dataclass(frozen=True)
class DiskFile(File):
    name: str

    def open(self) -> IO[bytes]:
        return open(self.name, "rb")  # noqa: PTH123

    def size(self) -> int:
        return os.stat(self.name).st_size  # noqa: PTH116


@dataclass(frozen=True)
class DiskFolder(Folder):
    name: str
    # Real paths not to enter: those to skip, and the roots from which links have led here.
    excluded: frozenset[str] = frozenset()
    root: str = ""  # the real path of the folder that is being walked
    # This folder's real path, unless it is the root. It is passed down, since resolving costs more at each level.
    real: str = ""
    # The first link to each folder outside.
    links: dict[str, str] = field(default_factory=dict, compare=False)

    def list(self) -> FolderListing:
        listing = FolderListing([], [], [])
        try:
            with os.scandir(self.name) as entries:
                for entry in entries:
                    if not is_clutter(entry.name):
                        self._add_entry(entry, listing)
        except OSError as error:
            listing.failures.append(Failure(self.name, describe_error(error)))
        for part in listing:
            part.sort()
        return listing

    def file(self, name: str) -> File:
        return DiskFile(self._path(name))

    def folder(self, name: str) -> Folder:
        path = self._path(name)
        if os.path.islink(path):  # noqa: PTH114
            return DiskFolder(path, self.excluded | {self.root}, os.path.realpath(path), links=self.links)
        return DiskFolder(path, self.excluded, self.root, self._real_path(name), self.links)

    def _path(self, name: str) -> str:
        return f"{self.name.rstrip(os.sep)}{os.sep}{name}"

    def _real_path(self, name: str) -> str:
        return f"{(self.real or self.root).rstrip(os.sep)}{os.sep}{name}"

    def _add_entry(self, entry: os.DirEntry[str], listing: FolderListing) -> None:
        try:
            if entry.is_symlink():
                entry.stat()
                target = os.path.realpath(entry.path)
                # A folder within the walk is reached by its own name, and a link to it may be a loop.
                walked = (self.root,) if entry.is_dir() else ()
                if any(is_within(target, other) for other in (*self.excluded, *walked)):
                    return
                if walked and self.links.setdefault(target, entry.path) != entry.path:
                    return
            elif self.excluded and self._real_path(entry.name) in self.excluded:
                return
            if entry.is_file():
                listing.files.append(entry.name)
            elif entry.is_dir():
                listing.folders.append(entry.name)
            else:
                reason = "not a regular file: name it by itself to read from it"
                listing.failures.append(Failure(entry.path, reason))
        except OSError as error:
            listing.failures.append(Failure(entry.path, describe_error(error)))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
