"""The corrections file: spellings that are never a place, and those that are always one place."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shared.config.values import focus_of
from shared.config.yaml_files import read_yaml
from shared.errors import SetupError
from shared.geo import Point
from shared.geoparser import Corrections
from shared.geoparser.keys import key_of

_LAYOUT = "Write `never: [Spelling, ...]`, and under `always:` a line `Spelling: Town, Country` for each."


def load_corrections(path: Path | None) -> Corrections | None:
    if path is None:
        return None
    sections = read_yaml(path, "corrections file", "Give the path of the corrections file.")
    places: dict[str, Point | str | None] = {}
    seen: dict[str, str] = {}
    try:
        for spelling, meaning in _corrections(sections):
            other = seen.setdefault(key_of(spelling), spelling)
            if places.setdefault(other, meaning) != meaning:
                raise ValueError(
                    f"{other} and {spelling} count as one spelling, but are corrected differently."
                )
    except ValueError as error:
        raise SetupError(f"{path}: {error}") from None
    return Corrections(places, str(path))


def _corrections(sections: Any) -> Iterator[tuple[str, Point | str | None]]:
    if not isinstance(sections, dict):
        raise ValueError(f"these are not corrections. {_LAYOUT}")
    for heading, listed in sections.items():
        match str(heading).lower(), listed:
            case "never" | "always", None:
                pass
            case "never", str() | list():
                spellings = listed.split(",") if isinstance(listed, str) else listed
                yield from ((_spelling(each), None) for each in spellings)
            case "always", dict():
                yield from ((_spelling(each), _meaning(each, place)) for each, place in listed.items())
            case _:
                raise ValueError(f"{heading}: not understood. {_LAYOUT}")


def _spelling(value: Any) -> str:
    if not isinstance(value, str) or not any(map(str.isalpha, value)):
        raise ValueError(f"{value!r} is not a spelling. {_LAYOUT}")
    if any(map(str.isdigit, value)):
        raise ValueError(f"{value}: a spelling with digits is never read as a place.")
    return " ".join(value.removeprefix("#").split())


def _meaning(spelling: str, place: Any) -> Point | str:
    try:
        return focus_of(place or [])
    except ValueError as error:
        raise ValueError(f"{spelling}: {error}.") from None
