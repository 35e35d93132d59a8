"""Walking a folder, on disk or in an archive, and grouping the files that are read together.

This runs over whole collections in every round, so it goes by names, and opens only a few files of each folder. What
each of an issue's files holds is worked out later, when the issue is read.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge, nsmallest
from typing import NamedTuple

from pulsemap.shared.documents.inputs.folders import File, Folder, FolderListing
from pulsemap.shared.documents.inputs.own_output import is_output_name
from pulsemap.shared.documents.ocr.detect import CONTENTS_FORMATS, PAGE_FORMATS, OcrFormat, detect_file_format
from pulsemap.shared.documents.ocr.file_names import is_picture, may_be_ocr, name_pattern, stem, volume_prefix
from pulsemap.shared.runtime.errors import Failure

_MAX_SAMPLED = 32  # files of one folder
_LIKELY_CONTENTS = re.compile(r"mets|toc|manifest|didl|metadata", re.IGNORECASE)
CONTENTS_FOLDERS = frozenset({"mets", "toc", "amdsec"})  # their files belong to the parent folder
_ISSUE_DEPTH = 3  # how far below its table of contents an issue's files may lie
_PAGE_SUFFIXES = (".xml", ".alto", ".hocr")  # the richest first
_COPY_SUFFIXES = (*_PAGE_SUFFIXES, ".txt", ".pdf")
_MAX_SEARCHED = 200  # folders, for a sign of OCR


@dataclass(frozen=True, slots=True)
class SingleFile:
    file: File
    folder: Folder | None = None  # the folder in which it was found; None if it was an argument


@dataclass(frozen=True)
class IssueFiles:
    """An issue or volume: tables of contents, with the files that they may name."""

    contents: list[File]
    files: list[File]
    is_whole: bool = True  # whether the files that no table names are to be read as well
    failures: Sequence[Failure] = ()  # errors in listing its files, some of which may be missing

    @property
    def file(self) -> File:
        return self.contents[0]


@dataclass(frozen=True)
class PictureFiles:
    """All the images of one folder."""

    file: File  # the first
    count: int
    near: Folder  # the folder to search for their OCR


@dataclass(frozen=True)
class PageCopies:
    """The files of one folder that have the text of an OCR page of the same name."""

    file: File  # the first
    count: int


FileGroup = SingleFile | IssueFiles | PictureFiles | PageCopies


class FolderScan(NamedTuple):
    folder: Folder
    listing: FolderListing
    contents: list[File]
    kinds: set[OcrFormat]


def walk(folder: Folder) -> Iterator[FileGroup | Failure]:
    """Yield the groups under a folder. The stack is explicit, since folders may exceed the recursion limit."""
    stack = [(folder, _walk(scan_folder(folder), folder))]
    while stack:
        current, steps = stack[-1]
        step = next(steps, None)
        if step is None:
            stack.pop()
        elif isinstance(step, Folder):
            stack.append((step, _walk(scan_folder(step), current)))
        else:
            yield step


def scan_folder(folder: Folder) -> FolderScan:
    listing = folder.list()
    contents, kinds = _detect_formats(folder, listing.files)
    for name in listing.folders:
        if name.lower() in CONTENTS_FOLDERS:
            contents += _only_contents(folder.folder(name))
    # Olive without its TOC.xml: a folder for each page.
    if not contents and listing.folders[:1] == ["1"]:
        first_page = folder.folder("1")
        contents, _ = _detect_formats(
            first_page, [name for name in first_page.list().files if name[:2] == "Pg"]
        )
        kinds |= {"olive page"} if contents else set()
    return FolderScan(folder, listing, contents, kinds)


def _only_contents(folder: Folder) -> list[File]:
    """Return a folder's files if all of them are tables of contents, or else none."""
    listing = folder.list()
    contents = [] if listing.folders else _detect_formats(folder, listing.files)[0]
    return contents if len(contents) == len(listing.files) else []


def holds_ocr(folder: Folder) -> bool:
    pending = [folder]
    for _ in range(_MAX_SEARCHED):
        if not pending:
            break
        scanned = scan_folder(pending.pop())
        if scanned.contents or scanned.kinds:
            return True
        pending += map(scanned.folder.folder, reversed(scanned.listing.folders[:_MAX_SEARCHED]))
    return False


def bundle_files(scanned: FolderScan) -> list[File]:
    """Return the files under a folder with tables of contents, except those of other issues."""
    return [found for found in _issue_files(scanned, scanned, 0) if isinstance(found, File)]


def _walk(scanned: FolderScan, parent: Folder) -> Iterator[FileGroup | Failure | Folder]:
    """Yield the groups of one folder and its subfolders, in the order of their names."""
    if scanned.contents:
        yield from _walk_issue(scanned)
        return
    folder, listing = scanned.folder, scanned.listing
    yield from listing.failures
    pictures, copies = _FileCount(), _FileCount()
    has_pages = not PAGE_FORMATS.isdisjoint(scanned.kinds)
    subfolders = set(listing.folders)
    for name in merge(listing.files, listing.folders):
        if name in subfolders:
            yield folder.folder(name)
        elif is_picture(name):
            pictures.add(name)
        elif has_pages and _is_copy(name, scanned):
            copies.add(name)
        else:
            yield SingleFile(folder.file(name), folder)
    if pictures.count:
        yield PictureFiles(folder.file(pictures.first), pictures.count, parent)
    if copies.count:
        yield PageCopies(folder.file(copies.first), copies.count)


@dataclass
class _FileCount:
    first: str = ""
    count: int = 0

    def add(self, name: str) -> None:
        self.first = self.first or name
        self.count += 1


def _walk_issue(scanned: FolderScan) -> Iterator[FileGroup | Folder]:
    failures: list[Failure] = []
    files: list[File] = []
    others: list[Folder] = []
    for found in _issue_files(scanned, scanned, 0):
        if isinstance(found, Failure):
            failures.append(found)
        elif isinstance(found, File):
            files.append(found)
        else:
            others.append(found)
    yield from _split_by_issue(scanned, files, failures)
    yield from others


def _issue_files(issue: FolderScan, scanned: FolderScan, depth: int) -> Iterator[File | Folder | Failure]:
    """Yield an issue's files, without pictures or our own output, and the subfolders that are no part of it."""
    yield from scanned.listing.failures
    files = (scanned.folder.file(name) for name in scanned.listing.files if not is_picture(name))
    yield from (file for file in files if not is_output_name(file.name))
    is_olive = not issue.kinds.isdisjoint(("olive issue", "olive page"))
    for name in scanned.listing.folders:
        folder = scanned.folder.folder(name)
        if depth == _ISSUE_DEPTH:
            yield folder
        elif is_olive and (name.isdigit() or name in ("Document", "Img", "Res")):
            yield from _issue_files(issue, FolderScan(folder, folder.list(), [], set()), depth + 1)
        elif (inner := scan_folder(folder)).contents and inner.contents[0] not in issue.contents:
            yield folder
        else:
            yield from _issue_files(issue, inner, depth + 1)


def _split_by_issue(scanned: FolderScan, files: list[File], failures: list[Failure]) -> Iterator[FileGroup]:
    """Yield a bundle for each issue in the folder, if every page's name starts like its table of contents."""
    by_prefix: dict[str, list[File]] = defaultdict(list)
    for contents in scanned.contents:
        by_prefix[volume_prefix(contents.base_name)].append(contents)
    files_by_prefix: dict[str | None, list[File]] = defaultdict(list)
    if len(by_prefix) > 1 and all(stem(file.name) not in by_prefix for file in scanned.contents):
        lengths = sorted(set(map(len, by_prefix)), reverse=True)
        for file in files:
            starts = (file.base_name[:length] for length in lengths)
            files_by_prefix[next(filter(by_prefix.__contains__, starts), None)].append(file)
    if not files_by_prefix or any(may_be_ocr(file.base_name) for file in files_by_prefix[None]):
        yield IssueFiles(scanned.contents, files, failures=failures)
        return
    yield from (
        IssueFiles(contents, files_by_prefix[prefix], failures=failures)
        for prefix, contents in by_prefix.items()
    )
    yield from (SingleFile(file, scanned.folder) for file in files_by_prefix[None])


def _detect_formats(folder: Folder, names: list[str]) -> tuple[list[File], set[OcrFormat]]:
    """Return the tables of contents and the OCR formats. Names that differ only in digits share one sample."""
    counts: Counter[str] = Counter()
    firsts: dict[str, str] = {}
    for name in filter(may_be_ocr, names):
        pattern = name_pattern(name)
        if pattern in counts or len(counts) < 100 * _MAX_SAMPLED or _LIKELY_CONTENTS.search(pattern):
            counts[pattern] += 1
            firsts.setdefault(pattern, name)
    likely = dict.fromkeys(pattern for pattern in counts if _LIKELY_CONTENTS.search(pattern))
    rarest = nsmallest(_MAX_SAMPLED, counts, counts.__getitem__)
    kinds: dict[str, OcrFormat | None] = {}
    for pattern in dict.fromkeys((*likely, *sorted(rarest, key=_is_bzip2))):
        # Opening bzip2 is slow, and the pages' format matters only where there is no table of contents.
        if pattern in likely or not _is_bzip2(pattern) or CONTENTS_FORMATS.isdisjoint(kinds.values()):
            kinds[pattern] = detect_file_format(folder.file(firsts[pattern]))
    # A table of contents that is damaged beyond recognition must not hide those that are named like it.
    wanted = {pattern for pattern, kind in kinds.items() if kind in CONTENTS_FORMATS}
    wanted |= {
        pattern
        for pattern in likely
        if kinds[pattern] is None and counts[pattern] > 1 and "mets" in pattern.lower()
    }
    contents = [folder.file(name) for name in names if name_pattern(name) in wanted] if wanted else []
    return contents, {kind for kind in kinds.values() if kind}


def _is_bzip2(name: str) -> bool:
    return name.endswith(".bz2")


def _is_copy(name: str, scanned: FolderScan) -> bool:
    if not name.endswith(_COPY_SUFFIXES[1:]):
        return False
    names = scanned.listing.files
    for page in (stem(name) + suffix for suffix in _PAGE_SUFFIXES):
        if page == name:
            break
        index = bisect_left(names, page)
        if (
            names[index : index + 1] == [page]
            and detect_file_format(scanned.folder.file(page)) in PAGE_FORMATS
        ):
            return True
    return False
