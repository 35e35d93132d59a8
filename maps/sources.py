"""Cutting GeoJSON files into features, without holding a file in memory or looking inside a feature."""

import codecs
import sys
from collections.abc import Iterator, Sequence
from io import BufferedReader, FileIO
from pathlib import Path
from typing import cast

import msgspec

from maps.json_stream import JsonStream
from shared.errors import SetupError

FORMAT_VERSION = 1
STANDARD_INPUT = Path("-")
_BUFFER_BYTES = 1 << 20
_MORE_FOLLOWS = "more follows its end: give each collection a file of its own"

RawFeature = tuple[int, int, bytes]
"""The number of the source, the feature's number in it, and its JSON."""


class _Header(msgspec.Struct):
    version: int = FORMAT_VERSION
    attribution: str | None = None


class _Opening(msgspec.Struct):
    pulsemap: _Header


class Sources:
    """`attributions` and `unreadable` are complete once the features have been gone through."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.attributions: list[str] = []
        self.unreadable: dict[int, str] = {}

    def __iter__(self) -> Iterator[RawFeature]:
        for source, path in enumerate(self._paths):
            try:
                with _open(path) as file:
                    for number, feature in enumerate(self._features(path, file), start=1):
                        yield source, number, feature
            except OSError as error:
                self.unreadable[source] = error.strerror or str(error)
            except (ValueError, RecursionError) as error:
                self.unreadable[source] = f"not a whole GeoJSON FeatureCollection ({error})"

    def _features(self, path: Path, file: "BufferedReader[FileIO]") -> Iterator[bytes]:
        first_line = file.peek().partition(b"\n")[0]
        if header := _own_header(first_line):
            self._accept(path, header)
            file.readline()
            return _lines(file)
        return self._any_layout(path, JsonStream(file))

    def _any_layout(self, path: Path, stream: JsonStream) -> Iterator[bytes]:
        has_features = False
        for key in stream.keys():  # noqa: SIM118 - not a dict
            if key == "features":
                has_features = True
                yield from stream.items()
            elif key == "pulsemap":
                self._accept(path, msgspec.json.decode(stream.value(), type=_Header, strict=False))
            else:
                stream.value()
        if not has_features:
            raise ValueError('it has no "features"')
        if not stream.is_at_end():
            raise ValueError(_MORE_FOLLOWS)

    def _accept(self, path: Path, header: _Header) -> None:
        if header.version > FORMAT_VERSION:
            raise SetupError(
                f"{path} is in format version {header.version}, and this pulsemap reads up to "
                f"version {FORMAT_VERSION}: upgrade pulsemap"
            )
        if header.attribution and header.attribution not in self.attributions:
            self.attributions.append(header.attribution)


def _open(path: Path) -> "BufferedReader[FileIO]":
    raw = cast(FileIO, sys.stdin.buffer) if path == STANDARD_INPUT else FileIO(path)
    return BufferedReader(raw, _BUFFER_BYTES)


def _own_header(first_line: bytes) -> _Header | None:
    """MapBot's layout has one feature a line, which is many times faster to cut."""
    if not first_line.rstrip().endswith(b'"features":['):
        return None
    try:
        return msgspec.json.decode(first_line.removeprefix(codecs.BOM_UTF8) + b"]}", type=_Opening).pulsemap
    except ValueError:
        return None


def _lines(file: "BufferedReader[FileIO]") -> Iterator[bytes]:
    for line in file:
        feature = line.strip(b", \t\r\n")
        if feature == b"]}":
            if any(rest.strip() for rest in file):
                raise ValueError(_MORE_FOLLOWS)
            return
        if feature:
            yield feature
    raise ValueError("its last line is missing")
