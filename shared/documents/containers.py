"""Files that hold other files: gzip and zip."""

import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack

from shared.documents import limits
from shared.documents.formats import workbook
from shared.documents.source import Source, UnreadableError

_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED = 0x1
_CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
# Documents that are zip files underneath, by a member that each always has.
_ZIPPED_DOCUMENTS = {
    "word/document.xml": "a Word document: save it as plain text",
    "META-INF/manifest.xml": "an OpenDocument file: save it as CSV or plain text",
    "META-INF/container.xml": "an EPUB book: convert it to plain text",
}


def is_clutter(name: str) -> bool:
    """Hidden files, and what desktops and office programs leave beside a user's own."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def is_container(source: Source) -> bool:
    return source.head.startswith((_GZIP, *_ZIP)) and not workbook.recognises(source)


def unpack(source: Source) -> Iterator[Source]:
    """Each member, open until the next is asked for."""
    if source.depth >= limits.MAX_NESTING:
        raise UnreadableError(f"archives nested more than {limits.MAX_NESTING} deep: unpack it first")
    if source.head.startswith(_GZIP):
        with gzip.GzipFile(fileobj=source.stream) as file:
            yield Source(source.name, file, source.report, source.options, url=source.url, parent=source)
        return
    with ExitStack() as stack:
        archive = stack.enter_context(_open_zip(source, stack))
        for member in _members(archive):
            if source.expansion.is_excessive:
                raise UnreadableError(f"{member.filename} and the members after it were not read")
            with ExitStack() as open_member:
                unpacked = None
                with source.guard(member.filename):
                    if member.flag_bits & _ENCRYPTED:
                        raise UnreadableError("protected by a password: unpack it first")
                    if limits.expands_too_far(member.compress_size, member.file_size):
                        raise UnreadableError(limits.EXPANDS_TOO_FAR)
                    content = open_member.enter_context(archive.open(member))
                    unpacked = Source(
                        f"{source.name}/{member.filename}",
                        content,
                        source.report,
                        source.options,
                        parent=source,
                    )
                if unpacked:
                    yield unpacked


def _open_zip(source: Source, stack: ExitStack) -> zipfile.ZipFile:
    """A zip's table of contents is at its end, so a stream is copied to disk first."""
    try:
        if source.path:
            source.expansion.packed = source.path.stat().st_size
            return zipfile.ZipFile(source.path)
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(source.stream, copy)
        return zipfile.ZipFile(copy)
    except zipfile.BadZipFile:
        raise UnreadableError("a zip file that is cut short or damaged: get it again") from None


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    names = set(archive.namelist())
    for marker, description in _ZIPPED_DOCUMENTS.items():
        if marker in names:
            raise UnreadableError(f"no reader for {description}")
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename)
        if not member.is_dir()
        and not any(is_clutter(part) for part in member.filename.split("/") if part not in (".", ".."))
    ]
    if "datapackage.json" in names:  # in a WACZ, everything outside archive/ only describes it
        members = [member for member in members if member.filename.startswith("archive/")] or members
    if not members:
        raise UnreadableError("the zip file has no files to read")
    return members
