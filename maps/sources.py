"""Reading a GeoJSON file: MapBot's own line by line, any other as a whole."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from maps.features import Feature, read_feature
from shared.errors import SetupError

FORMAT_VERSION = 1
_LONGEST_HEADER = 1 << 16
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class _Header(msgspec.Struct):
    version: int = FORMAT_VERSION
    attribution: str | None = None


class _Collection(msgspec.Struct):
    features: list[msgspec.Raw]  # decoded one at a time, to save memory and to fail one at a time
    pulsemap: _Header | None = None


class Source:
    """`attribution` and `problems` are complete once `features()` is exhausted."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.attribution = ""
        self.problems: list[tuple[str, str]] = []  # what to append to the path, and the reason

    def features(self) -> Iterator[Feature]:
        try:
            with self._path.open("rb") as file:
                for number, raw in enumerate(self._raw_features(file), start=1):
                    try:
                        yield read_feature(_decode(raw))
                    except (ValueError, RecursionError) as error:
                        self.problems.append((f", feature {number}", str(error)))
        except OSError as error:
            self.problems.append(("", error.strerror or str(error)))
        except (ValueError, RecursionError) as error:
            self.problems.append(("", f"not a whole GeoJSON FeatureCollection ({error})"))

    def _raw_features(self, file: BinaryIO) -> Iterator[bytes | msgspec.Raw]:
        first_line = file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8)
        if first_line.rstrip().endswith(b'"features":[') and (header := _own_header(first_line)):
            self._accept(header)
            yield from _lines(file)
        else:
            collection = _whole_collection(first_line + file.read())
            self._accept(collection.pulsemap or _Header())
            yield from collection.features

    def _accept(self, header: _Header) -> None:
        if header.version > FORMAT_VERSION:
            raise SetupError(
                f"{self._path} is in format version {header.version}, and this pulsemap reads up to "
                f"version {FORMAT_VERSION}: upgrade pulsemap"
            )
        self.attribution = header.attribution or ""


def _own_header(first_line: bytes) -> _Header | None:
    try:
        return msgspec.json.decode(first_line + b"]}", type=_Collection).pulsemap
    except ValueError:
        return None


def _lines(file: BinaryIO) -> Iterator[bytes]:
    for line in file:
        feature = line.strip(b", \t\r\n")
        if feature == b"]}":
            return
        if feature:
            yield feature
    raise ValueError("its last line is missing")


def _whole_collection(content: bytes) -> _Collection:
    try:
        return msgspec.json.decode(content, type=_Collection)
    except msgspec.ValidationError:
        raise
    except ValueError:
        return msgspec.json.decode(_repaired(content), type=_Collection)


def _decode(raw: bytes | msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(raw)
    except ValueError:
        return msgspec.json.decode(_repaired(bytes(raw)))


def _repaired(content: bytes) -> str:
    """Strict JSON from what other programs write: NaN, UTF-16, an emoji cut in half."""
    data = json.loads(content, parse_constant=lambda _: None)
    return _LONE_SURROGATE.sub("\ufffd", json.dumps(data, ensure_ascii=False))
