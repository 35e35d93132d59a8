"""The JSON from which Raintale tells a story, with what the reports have found."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import json

from bots.curator.collection import Collection
from bots.curator.reports.frequencies import FREQUENCY, TF_IDF, Table
from bots.curator.reports.images import RANKED
from shared.composing.citations import cite
from shared.documents import Options
from shared.documents.source import Source, explain
from shared.errors import PulsemapError, SetupError
from shared.text.cells import read_cell

TERMS, ENTITIES = ("Term", FREQUENCY), ("Entity", TF_IDF)  # the columns that are needed


def raintale_story(
    collection: Collection, title: str, metadata: dict[str, Any], image: str | None, extra: dict[str, Any]
) -> dict[str, Any]:
    """Raintale makes a card of each link. A document without one is told by its title and citation."""
    elements = []
    for item, document in zip(collection.items, collection.documents(collection.everything), strict=True):
        text = " — ".join(filter(None, [item.title, cite(document, has_link=False)]))
        elements.append(
            {"type": "link", "value": item.link} if item.link else {"type": "text", "value": text}
        )
    optional = {name: value for name, value in (("story image", image), ("extra", extra)) if value}
    return {"title": title, "generated_by": "pulsemap", "metadata": metadata, "elements": elements} | optional


def top_terms(table: Table, count: int) -> dict[str, float]:
    return {name: int(value) for name, value in _top(table, *TERMS, count)}


def top_entities(table: Table, count: int) -> dict[str, float]:
    return dict(_top(table, *ENTITIES, count))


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


def _top(table: Table, name: str, value: str, count: int) -> list[tuple[str, float]]:
    at = table[0].index(name), table[0].index(value)
    pairs = [(str(row[at[0]]), float(str(row[at[1]]))) for row in table[1:]]
    return sorted(pairs, key=lambda pair: -pair[1])[:count]


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as file:
            yield Source(str(path), file, lambda failure: None, Options()).read_text().lstrip("\ufeff")
    except (OSError, ValueError, TypeError, IndexError, RecursionError, csv.Error, PulsemapError) as error:
        raise SetupError(f"{path}: {explain(error)}") from None
