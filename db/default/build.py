"""Build the default gazetteer."""

import sqlite3
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from db.credits import DEFAULT_PLACES
from db.default.areas import area_records
from db.default.recipe import fingerprint
from db.default.supplement import feature_records
from db.default.territories import territory_records
from db.default.towns import town_records
from db.default.words import word_records
from db.default.writing import write_gazetteer
from db.records import PlaceRecord
from shared.files import replacing

T = TypeVar("T")


def build(path: Path) -> None:
    print(f"Building the gazetteer in {path}. This happens once, and takes under a minute.", file=sys.stderr)
    with replacing(path) as draft:
        try:
            write_gazetteer(
                Path(draft.name),
                _shown(_place_records(), "Filing places"),
                _shown(word_records(), "Filing words"),
                fingerprint(),
                DEFAULT_PLACES,
                territory_records(),
            )
        except sqlite3.OperationalError as error:  # a full disk, for one
            raise OSError(error) from error


def _place_records() -> Iterator[PlaceRecord]:
    towns = []
    for record in town_records():
        towns.append(record.place)
        yield record
    yield from area_records(towns)
    yield from feature_records(towns)


def _shown(items: Iterable[T], step: str) -> Iterator[T]:
    """A bar that appears when its step starts, and only on a terminal."""
    yield from tqdm(items, desc=step, unit="", unit_scale=True, leave=False, disable=None)
