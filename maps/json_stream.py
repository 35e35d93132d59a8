"""Walking a large JSON object a piece at a time.

Streaming libraries stop at the first NaN or broken character, which GIS exports are full of. The standard
decoder takes them, so one bad feature costs only itself.
"""

import json
import re
from collections.abc import Iterator
from io import BufferedReader, FileIO, TextIOWrapper

CHUNK_CHARACTERS = 1 << 20
_SPACE = re.compile(r"\s*")
# A value that breaks off this near to the end of a chunk may only have been cut in two.
_LONGEST_TOKEN = 32
_decode = json.JSONDecoder(strict=False).raw_decode


class JsonStream:
    """Raises ValueError where the JSON is broken."""

    def __init__(self, file: "BufferedReader[FileIO]") -> None:
        self._file = TextIOWrapper(file, json.detect_encoding(file.peek()[:4]), errors="replace")
        self._text = ""
        self._at = 0

    def keys(self) -> Iterator[str]:
        """The keys of the object that comes next. After each, the caller takes `value` or `items`."""
        for _ in self._members("{", "}"):
            key = json.loads(self.value())
            self._take(":")
            yield key

    def items(self) -> Iterator[bytes]:
        """The JSON of each item in the array that comes next."""
        return (self.value() for _ in self._members("[", "]"))

    def value(self) -> bytes:
        """The JSON of the value that comes next."""
        self._peek()
        while True:
            try:
                length = _decode(self._text, self._at)[1] - self._at
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if not (is_cut and self._read_more()):
                    raise ValueError(f"{error.msg}: {self._text[error.pos :][:30]!r}") from None
            else:
                if not (self._is_near_end(self._at + length) and self._read_more()):
                    self._at += length
                    return self._text[self._at - length : self._at].encode()

    def is_at_end(self) -> bool:
        return not self._peek()

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self._peek() != closing:
            yield
            if self._peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, sign: str) -> None:
        if (found := self._peek()) != sign:
            raise ValueError(f"expected {sign!r}, found {repr(found) if found else 'the end of the file'}")
        self._at += 1

    def _peek(self) -> str:
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _is_near_end(self, position: int) -> bool:
        return position > len(self._text) - _LONGEST_TOKEN

    def _read_more(self) -> bool:
        # Doubling keeps the work linear for a value of many chunks.
        more = self._file.read(max(CHUNK_CHARACTERS, len(self._text) - self._at))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
