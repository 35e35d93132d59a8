"""Files that hold other files: gzip, bzip2 and zip."""

import bz2
import gzip
import io
import re
import shutil
import struct
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

from shared.documents import limits
from shared.documents.folders import File, Folder, Listing, is_clutter
from shared.documents.formats import workbook
from shared.documents.source import Expansion, Source, UnreadableError

_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d(?:1AY&SY|\x17rE8P)")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED = 0x1
_LOCAL_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of the two fields that follow it
# Documents that are zip files underneath, by a member that each always has.
_ZIPPED_DOCUMENTS = {
    "word/document.xml": "a Word document: save it as plain text",
    "META-INF/manifest.xml": "an OpenDocument file: save it as CSV or plain text",
    "META-INF/container.xml": "an EPUB book: convert it to plain text",
}


def is_compressed(head: bytes) -> bool:
    return _COMPRESSED.match(head) is not None


def is_zip(source: Source) -> bool:
    return source.head.startswith(_ZIP) and not workbook.recognises(source)


@contextmanager
def decompressed(source: Source) -> Iterator[Source]:
    _check_depth(source)
    with _decompress(source.head, source.stream) as file:
        yield Source(source.name, file, source.report, source.options, url=source.url, parent=source)


def read_start(file: File, size: int) -> bytes:
    """Up to `size` bytes of what a file holds, plain or compressed."""
    with file.open() as stream:
        start = stream.read(size)
        if not is_compressed(start):
            return start
        stream.seek(0)
        with _decompress(start, stream) as unpacked:
            return bytes(unpacked.read(size))


def read_whole(file: File, limit: int) -> bytes:
    packed = file.size()
    if packed > limit:
        raise UnreadableError(limits.too_large(limit))
    with file.open() as stream:
        content = stream.read()
    if is_compressed(content):
        with _decompress(content, io.BytesIO(content)) as unpacked:
            content = unpacked.read(min(limit, limits.most_unpacked(packed)) + 1)
        if limits.expands_too_far(packed, len(content)):
            raise UnreadableError(limits.EXPANDS_TOO_FAR)
    if len(content) > limit:
        raise UnreadableError(limits.too_large(limit))
    return content


@contextmanager
def unzipped(source: Source) -> Iterator[Folder]:
    """A zip's table of contents is at its end, so a stream is copied to disk first."""
    _check_depth(source)
    with ExitStack() as stack:
        file: IO[bytes]
        if source.path:
            source.expansion.packed = source.path.stat().st_size
            file = stack.enter_context(source.path.open("rb"))
        else:
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(source.stream, file)
        yield open_zip(source.name, file, source.expansion)


def open_zip(name: str, file: IO[bytes], expansion: Expansion) -> "ZipFolder":
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise UnreadableError("a zip file that is cut short or damaged: get it again") from None
    root = ZipFolder(name)
    for member in _members(archive):
        *folders, base_name = _parts(member)
        folder = root
        for part in folders:
            if part not in folder.folders:
                folder.folders[part] = ZipFolder(f"{folder.name}/{part}")
            folder = folder.folders[part]
        if base_name in folder.files:  # a zip may hold two files of one name
            base_name = f"{len(folder.files)}~{base_name}"
        folder.files[base_name] = _Member(f"{folder.name}/{base_name}", member, archive, file, expansion)
    return root


@dataclass
class ZipFolder(Folder):
    name: str
    files: dict[str, File] = field(default_factory=dict)
    folders: dict[str, "ZipFolder"] = field(default_factory=dict)

    def all_files(self) -> Iterator[File]:
        yield from self.files.values()
        for folder in self.folders.values():
            yield from folder.all_files()

    def list(self) -> Listing:
        return Listing(sorted(self.files), sorted(self.folders), [])

    def file(self, name: str) -> File:
        return self.files[name]

    def folder(self, name: str) -> Folder:
        return self.folders[name]


@dataclass(slots=True)
class _Member(File):
    name: str
    info: zipfile.ZipInfo
    archive: zipfile.ZipFile
    archive_file: IO[bytes]
    expansion: Expansion

    def open(self) -> IO[bytes]:
        _check_member(self.info)
        return self.archive.open(self.info)

    def size(self) -> int:
        return self.info.file_size

    def portable(self) -> File:
        """Still packed, so that unpacking is left to the process that reads it."""
        if _refusal(self.info):
            return _PackedMember(self.name, self.info, b"")
        self.expansion.unpacked += self.info.file_size
        if self.expansion.is_excessive:
            raise UnreadableError(limits.EXPANDS_TOO_FAR)
        self.archive_file.seek(self.info.header_offset)
        header = self.archive_file.read(_LOCAL_HEADER.size)
        self.archive_file.seek(sum(_LOCAL_HEADER.unpack(header)), io.SEEK_CUR)
        is_too_large = self.info.file_size > limits.MAX_PACKED_FILE_SIZE  # whoever reads it will say so
        packed = b"" if is_too_large else self.archive_file.read(self.info.compress_size)
        return _PackedMember(self.name, self.info, packed)


@dataclass
class _PackedMember(File):
    name: str
    info: zipfile.ZipInfo
    packed: bytes = field(repr=False)

    def open(self) -> IO[bytes]:
        _check_member(self.info)
        return zipfile.ZipExtFile(io.BytesIO(self.packed), "r", self.info)  # type: ignore[return-value]

    def size(self) -> int:
        return self.info.file_size


def _decompress(head: bytes, stream: IO[bytes]) -> Any:
    return bz2.BZ2File(stream) if head.startswith(b"BZ") else gzip.GzipFile(fileobj=stream, mode="rb")


def _check_depth(source: Source) -> None:
    if source.depth >= limits.MAX_NESTING:
        raise UnreadableError(f"archives nested more than {limits.MAX_NESTING} deep: unpack it first")


def _check_member(member: zipfile.ZipInfo) -> None:
    if reason := _refusal(member):
        raise UnreadableError(reason)


def _refusal(member: zipfile.ZipInfo) -> str | None:
    if member.flag_bits & _ENCRYPTED:
        return "protected by a password: unpack it first"
    return limits.EXPANDS_TOO_FAR if limits.expands_too_far(member.compress_size, member.file_size) else None


def _parts(member: zipfile.ZipInfo) -> list[str]:
    """Old Windows programs separate them with backslashes."""
    return [part for part in member.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    names = set(archive.namelist())
    for marker, description in _ZIPPED_DOCUMENTS.items():
        if marker in names:
            raise UnreadableError(f"no reader for {description}")
    members = [
        member
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))
        and (parts := _parts(member))
        and not any(map(is_clutter, parts))
    ]
    if "datapackage.json" in names:  # in a WACZ, everything outside archive/ only describes it
        members = [member for member in members if member.filename.startswith("archive/")] or members
    if not members:
        raise UnreadableError("the zip file has no files to read")
    if any(len(_parts(member)) > limits.MAX_FOLDER_DEPTH for member in members):
        raise UnreadableError(f"folders nested more than {limits.MAX_FOLDER_DEPTH} deep")
    return members
