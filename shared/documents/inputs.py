"""From the arguments of a command to the files, URLs and pipes that they name."""

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from shared.documents.containers import is_clutter
from shared.documents.dispatch import read_source
from shared.documents.options import Options
from shared.documents.remote import is_remote, read_remote
from shared.documents.source import Source, explain
from shared.documents.tasks import Piece
from shared.errors import Failure, PulsemapError, ReportFailure


@dataclass(frozen=True)
class Input:
    name: str  # an absolute path, a URL or "-"
    stamp: str | None = None  # changes when the file does; None where that cannot be told without reading

    def pieces(self, report: ReportFailure, options: Options) -> Iterator[Piece]:
        try:
            if self.name == "-":
                yield from read_source(Source(self.name, sys.stdin.buffer, report, options))
            elif is_remote(self.name):
                yield from read_remote(self.name, report, options)
            else:
                with (path := Path(self.name)).open("rb") as file:
                    source = Source(self.name, file, report, options, path=path if file.seekable() else None)
                    yield from read_source(source)
        except (OSError, PulsemapError) as error:
            report(Failure(self.name, explain(error)))


def find_inputs(
    arguments: Iterable[str], report: ReportFailure, *, skip: Collection[Path] = ()
) -> Iterator[Input]:
    """Each input once. Folders are walked in sorted order, without hidden files or what is under `skip`."""
    skipped = {path.resolve() for path in skip}
    seen: set[str] = set()
    for argument in arguments:
        for found in _expand(argument, report, skipped):
            if found.name not in seen:
                seen.add(found.name)
                yield found


def _expand(argument: str, report: ReportFailure, skipped: set[Path]) -> Iterator[Input]:
    if argument == "-" or is_remote(argument):
        yield Input(argument)
        return
    path = Path(os.path.abspath(argument))  # noqa: PTH100 - resolving links would rename /dev/stdin
    try:
        status = os.stat(argument)  # noqa: PTH116 - Path("") would be the current folder
    except (OSError, ValueError) as error:
        report(Failure(argument, explain(error)))
        return
    if not stat.S_ISDIR(status.st_mode):
        yield _file_input(path, status)
        return
    # A folder that was asked for is read even if it lies within a skipped one.
    skipped = {other for other in skipped if other not in path.resolve().parents}
    is_empty = True
    for found in _walk(path, report, skipped, walked=set()):
        is_empty = False
        yield found
    if is_empty:
        report(Failure(str(path), "the folder has no files to read"))


def _walk(path: Path, report: ReportFailure, skipped: set[Path], walked: set[Path]) -> Iterator[Input]:
    try:
        status = path.stat()
        real_path = path.resolve()
        if real_path in walked or any(map(real_path.is_relative_to, skipped)):
            return
        children = sorted(path.iterdir()) if stat.S_ISDIR(status.st_mode) else None
    except OSError as error:
        report(Failure(str(path), explain(error)))
        return
    if children is not None:
        walked.add(real_path)  # a link may lead back here
        for child in children:
            if not is_clutter(child.name):
                yield from _walk(child, report, skipped, walked)
    elif stat.S_ISREG(status.st_mode):
        yield _file_input(path, status)
    else:
        report(Failure(str(path), "not a regular file: name it by itself to read from it"))


def _file_input(path: Path, status: os.stat_result) -> Input:
    is_file = stat.S_ISREG(status.st_mode)
    return Input(str(path), f"{status.st_size}:{status.st_mtime_ns}" if is_file else None)
