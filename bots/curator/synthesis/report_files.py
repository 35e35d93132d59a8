"""Reading reports back from their files."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import json

from bots.curator.reports.frequencies import Table
from bots.curator.reports.images import RANKED
from shared.documents import Options
from shared.documents.source import Source, explain
from shared.errors import PulsemapError, SetupError
from shared.text.cells import read_cell


def read_table(path: Path, columns: Sequence[str]) -> Table:
    """A report of ours or of Hypercane's, also as a spreadsheet has saved it."""
    with _reading(path) as text:
        for separator in "\t;,":
            rows = [
                [read_cell(cell.strip()) for cell in row]
                for row in csv.reader(io.StringIO(text), delimiter=separator)
            ]
            for number, row in enumerate(rows[:10]):
                names = [cell.lower() for cell in row]
                if all(column.lower() in names for column in columns):
                    name, value = (names.index(column.lower()) for column in columns)
                    body = [row for row in rows[number + 1 :] if any(row)]
                    return [
                        list(columns),
                        *([row[name], float(row[value].replace(",", "."))] for row in body),
                    ]
        raise PulsemapError(f"it lacks the columns {' and '.join(columns)}")


def read_json(path: Path) -> Any:
    with _reading(path) as text:
        return json.decode(text)


def read_metadata(path: Path) -> dict[str, Any]:
    with _reading(path) as text:
        return {key: value for key, value in json.decode(text, type=dict).items() if key != "seed_metadata"}


def read_cover(path: Path) -> str | None:
    with _reading(path) as text:
        ranked = json.decode(text, type=dict).get(RANKED)
        if not isinstance(ranked, list):
            raise PulsemapError(f"it has no {RANKED!r}: make it with `pulsemap report images`")
        return str(max(ranked)[-1]) if ranked else None


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as file:
            yield Source(str(path), file, lambda failure: None, Options()).read_text().lstrip("\ufeff")
    except (OSError, ValueError, TypeError, IndexError, RecursionError, csv.Error, PulsemapError) as error:
        raise SetupError(f"{path}: {explain(error)}") from None
