"""Time `pulsemap sample` beside the peer script: python -m benchmarks.curator_speed [COUNT...]

A collection is editions of the planted Gun Violence Archive articles. In each, all but the commonest words get another
ending and the dates other years, so that it has stories of its own and is no copy.
"""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.curator_sets import load_articles, planted, write_input
from benchmarks.events_sets import Record

COMMAND = Path(sys.executable).with_name("pulsemap")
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


def measure_command(command: list[str | Path]) -> tuple[float, float, float]:
    """Seconds, and of all its processes together the seconds of CPU and the peak MB."""
    start, before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            process.wait(0.05)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, sum(os.times()[2:4]) - before, peak / 1e6


def main(counts: list[int]) -> None:
    subprocess.run(
        [COMMAND, "geoparse", "-"], input=b"Build the gazetteer.", check=True, stdout=subprocess.DEVNULL
    )
    records = planted(load_articles(["train", "dev"]), seed=200)
    for size in counts:
        with TemporaryDirectory() as folder:
            path = write_input(islice(editions(records), size), Path(folder) / "collection.jsonl")
            print(f"{size:,} documents, {path.stat().st_size / 1e6:.0f} MB")
            for name, command in (
                ("pulsemap sample", [COMMAND, "sample", path, "--offline"]),
                ("tf-idf and k-means", [sys.executable, "-m", "benchmarks.curator_peer", path]),
            ):
                seconds, cpu, memory = measure_command(command)
                print(f"  {name:<20}{seconds:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [25_000, 100_000])
