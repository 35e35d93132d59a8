"""What the geoparser costs: `python -m benchmarks.geoparser_speed`. All times are CPU time."""

import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

from benchmarks.geoparser_peer import Peer
from benchmarks.geoparser_scorer import Document
from benchmarks.geoparser_sets import hints, load_sets
from benchmarks.samples import SAMPLES, required
from pulsemap.db import open_geoparser
from pulsemap.shared.geoparser import ParseRequest
from pulsemap.shared.runtime.batches import batches

_PULSE, _BATCH = 200, 100_000  # characters
_START = "from pulsemap import db; db.open_geoparser().parse('Le bateau de Genève est arrivé.', lang='fr')"
# A child's ru_maxrss starts from its parent's, so it reports its own peak.
_REPORT = (
    "import time; print(time.process_time(), open('/proc/self/status').read().split('HWM:')[1].split()[0])"
)


def cost_of_start(**environment: str) -> str:
    command = [sys.executable, "-c", f"{_START}; {_REPORT}"]
    seconds, kilobytes = subprocess.check_output(command, env=os.environ | environment).split()
    return f"{float(seconds):.2f} s, {int(kilobytes) / 1024:.0f} MB"


def rate(parse: Callable[[Document], object], documents: list[Document]) -> float:
    started = time.process_time()
    for document in documents:
        parse(document)
    return sum(len(document["text"]) for document in documents) / (time.process_time() - started)


def batch_rate(documents: list[Document]) -> float:
    """From empty caches, and many texts at a time, as the commands and the bots read them."""
    geoparser, started = open_geoparser(), time.process_time()
    for batch in batches(documents, _BATCH, lambda each: len(each["text"])):
        geoparser.read_all([ParseRequest(each["text"], **hints(each)) for each in batch])
    return sum(len(document["text"]) for document in documents) / (time.process_time() - started)


def new_parser() -> Callable[[Document], object]:
    geoparser = open_geoparser()
    return lambda document: geoparser.parse(document["text"], **hints(document))


def other_news() -> list[Document]:
    """More text, of one kind, in which names come back as they do in a real archive."""
    with gzip.open(required(SAMPLES / "events" / "gva" / "train.jsonl.gz")) as lines:
        return [
            {"text": text, "lang": "en"} for text in dict.fromkeys(json.loads(line)["text"] for line in lines)
        ]


def print_costs() -> None:
    print(f"\nStart, to the first answer: {cost_of_start()}")
    with TemporaryDirectory() as cache:
        print(f"First build: {cost_of_start(PULSEMAP_CACHE=cache)}")
    documents = [document for each in load_sets().values() for document in each]
    peer = rate(Peer().spans, documents)
    rates = {"flashgeotext": peer, "pulsemap, from empty caches": batch_rate(documents)}
    rates["the same, one text at a time"] = rate(new_parser(), documents)
    parse = new_parser()
    rate(parse, documents[1::4] + documents[2::4] + documents[3::4])
    rates["the last quarter, unseen, after the rest"] = rate(parse, documents[::4])
    rates["text seen before"] = rate(parse, documents)
    archive = other_news()
    rates["flashgeotext on an archive of US news"] = archive_peer = rate(Peer().spans, archive)
    for title, value in rates.items():
        print(f"{title:<44}{value:>12,.0f} characters/s{value / peer:>8.2f}")
    value = batch_rate(archive)
    print(f"{'that archive, from empty caches':<44}{value:>12,.0f} characters/s{value / archive_peer:>8.2f}")
    pulses = [
        each | {"text": each["text"][start : start + _PULSE]}
        for each in documents
        for start in range(0, len(each["text"]) - _PULSE, _PULSE)
    ]
    value, pulse_peer = batch_rate(pulses), rate(Peer().spans, pulses)
    title = f"pulses of {_PULSE} characters, from empty caches"
    print(f"{title:<44}{value / _PULSE:>12,.0f} pulses/s    {value / pulse_peer:>8.2f}")


if __name__ == "__main__":
    print_costs()
