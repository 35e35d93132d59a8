"""Time `pulsemap sample` beside the peer script: python -m benchmarks.curator_speed [COUNT...]

A collection is editions of the planted Gun Violence Archive articles. In each, all but the commonest words get another
ending and the dates other years, so that it has stories of its own and is no copy.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.curator_sets import load_articles, planted, write_input
from benchmarks.events_sets import Record
from benchmarks.measuring import build_gazetteer, measure

_WORD = re.compile(r"([A-Za-z]+)")
_UNCHANGED = 300  # words


def editions(records: list[Record]) -> Iterator[Record]:
    texts = [_WORD.split(f"{record['title']}\n{record['text']}") for record in records]
    uses = Counter(word for text in texts for word in text[1::2])
    rare = [word for word, _ in uses.most_common()[_UNCHANGED:]]
    for edition in count():
        ending = "".join(chr(ord("a") + int(digit)) for digit in str(edition)) if edition else ""
        changed = {word: word + ending for word in rare}
        for record, parts in zip(records, texts, strict=True):
            title, _, text = "".join([changed.get(part, part) for part in parts]).partition("\n")
            published = f"{int(record['published'][:4]) - 4 * edition}{record['published'][4:]}".replace(
                "-02-29", "-02-28"
            )
            names = {name: f"{record[name]}{ending}" for name in ("id", "url")}
            yield names | {"title": title, "text": text, "published": published}


def main(counts: list[int]) -> None:
    build_gazetteer()
    records = planted(load_articles(["train", "dev"]), seed=200)
    for size in counts:
        with TemporaryDirectory() as folder:
            path = write_input(islice(editions(records), size), Path(folder) / "collection.jsonl")
            print(f"{size:,} documents, {path.stat().st_size / 1e6:.0f} MB")
            for name, cost in {
                "pulsemap sample": measure("sample", path, "--offline"),
                "tf-idf and k-means": measure("-m", "benchmarks.curator_peer", path, program=sys.executable),
            }.items():
                print(f"  {name:<20}{cost}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [25_000, 100_000])
