"""gzip, bzip2 and xz."""

import bz2
import gzip
import io
import lzma
import re
from typing import IO, Any

from shared.documents import limits
from shared.documents.folders import File
from shared.documents.source import UnreadableError

_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d(?:1AY&SY|\x17rE8P)|\xfd7zXZ\0")


def is_compressed(head: bytes) -> bool:
    return _COMPRESSED.match(head) is not None


def decompress(head: bytes, stream: IO[bytes]) -> Any:
    if head.startswith(b"\x1f"):
        return gzip.GzipFile(fileobj=stream, mode="rb")
    return bz2.BZ2File(stream) if head.startswith(b"BZ") else lzma.LZMAFile(stream)


def read_start(file: File, size: int) -> bytes:
    """Up to `size` bytes of what a file holds, plain or compressed."""
    with file.open() as stream:
        start = stream.read(size)
        if not is_compressed(start):
            return start
        stream.seek(0)
        with decompress(start, stream) as unpacked:
            return bytes(unpacked.read(size))


def read_whole(file: File, limit: int) -> bytes:
    packed = file.size()
    if packed > limit:
        raise UnreadableError(limits.too_large(limit))
    with file.open() as stream:
        content = stream.read()
    if is_compressed(content):
        with decompress(content, io.BytesIO(content)) as unpacked:
            content = unpacked.read(min(limit, limits.most_unpacked(packed)) + 1)
        if limits.expands_too_far(packed, len(content)):
            raise UnreadableError(limits.EXPANDS_TOO_FAR)
    if len(content) > limit:
        raise UnreadableError(limits.too_large(limit))
    return content
