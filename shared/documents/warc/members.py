"""A file of gzip members as one stream that knows where each member begins, and outlives a damaged one."""

import io
import zlib
from collections import deque
from typing import IO, Any

from shared.documents import limits
from shared.documents.source import StreamError, UnreadableError

GZIP_START = b"\x1f\x8b\x08"
_BLOCK_SIZE = 2**16
_MOST_FALSE_STARTS = 100  # by chance there is one in 16 MB
_STARTS_KEPT = 1000  # more than a reader's buffer holds


class DamagedMember(UnreadableError):
    """Reading goes on with the next member."""


class Members(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        """From where the file stands."""
        self._file = file
        self._first = self._member = file.tell()
        self._position = 0
        self._unread = b""
        self._inflater: Any = None
        self._false_starts = 0  # since the last good data
        self._starts = deque([(0, self._first)], _STARTS_KEPT)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def offset_of(self, position: int) -> int | None:
        """Where the member is in the file that begins at this place in the stream, if one does."""
        return next((offset for start, offset in reversed(self._starts) if start == position), None)

    def readinto(self, buffer: Any) -> int:
        while True:
            self._unread = self._unread or self._file.read(_BLOCK_SIZE)
            if self._inflater is None:
                if not self._unread:
                    return 0
                if not self._begin_member():
                    continue
            if data := self._inflate(len(buffer)):
                self._position += len(data)
                if limits.expands_too_far(self._offset() - self._first, self._position):
                    raise StreamError(limits.EXPANDS_TOO_FAR)
                buffer[: len(data)] = data
                return len(data)

    def _offset(self) -> int:
        return self._file.tell() - len(self._unread)

    def _begin_member(self) -> bool:
        self._unread = self._unread.lstrip(b"\0")  # padding
        if self._unread:
            self._member = self._offset()
            self._starts.append((self._position, self._member))
            self._inflater = zlib.decompressobj(wbits=31)
        return bool(self._unread)

    def _inflate(self, size: int) -> bytes:
        is_at_end = not self._unread
        try:
            data: bytes = self._inflater.decompress(self._unread, size)
        except zlib.error:
            self._pass_damage()
            return b""
        if data:
            self._false_starts = 0
        self._unread = self._inflater.unused_data or self._inflater.unconsumed_tail
        if self._inflater.eof:
            self._unread, self._inflater = self._inflater.unused_data, None
        elif is_at_end and not data:
            self._pass_damage()
        return data

    def _pass_damage(self) -> None:
        """Go to the next bytes that look like a member's start. Damage may have swallowed it, so look back."""
        has_run_out = not self._unread
        offset = self._member + 1
        self._file.seek(offset)
        while len(block := self._file.read(_BLOCK_SIZE)) >= len(GZIP_START) and GZIP_START not in block:
            offset = self._file.seek(1 - len(GZIP_START), io.SEEK_CUR)
        self._inflater, self._unread = None, b""
        if GZIP_START in block:
            self._file.seek(offset + block.index(GZIP_START))
        elif has_run_out and not self._false_starts:
            raise StreamError("cut short: the rest of the file is missing")
        self._false_starts += 1
        if self._false_starts > _MOST_FALSE_STARTS:
            raise StreamError(f"too damaged to read on from byte {self._member:,}")
        if self._false_starts == 1:
            raise DamagedMember(f"the compressed data from byte {self._member:,} on is damaged")
