"""Import generated places, then time the start and the parsing: python -m benchmarks.gazetteer_scale [COUNT] [STORE]

The places lie around real towns. One in twenty has the name of a real town or a common word, so that texts hit them.
With "postgres" as STORE, it starts a PostgreSQL cluster of its own.
"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from wordfreq import top_n_list

from benchmarks.gazetteer import geoparser_on
from benchmarks.geoparser_scorer import Document
from benchmarks.geoparser_sets import hints, load_sets, passages
from benchmarks.measuring import measure
from pulsemap.db.factory import open_default
from pulsemap.shared.geoparser import ParseRequest
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.text.language import MAIN_LANGUAGES
from tests.servers.postgres import find_programs, running_cluster

_SYLLABLES = [a + b + c for a in "bcdfghklmnprstvwz" for b in "aeiou" for c in ("", "n", "r", "l", "s")]
# A feature's class and code, the form of its name, and its share in percent.
_KINDS = {
    ("P", "PPLA3", "{}"): 5,
    ("P", "PPL", "{}"): 35,
    ("H", "STM", "{} Creek"): 20,
    ("T", "MT", "Mont {}"): 15,
    ("S", "CH", "{} Church"): 15,
    ("R", "ST", "Rue {}"): 10,
}
_ROUNDS = 3
_PULSES_IN_A_BATCH = 100


def generated_rows(count: int) -> Iterator[str]:
    chance, default = random.Random(1), open_default()
    towns = default.towns()
    real = [key.title() for key in chance.sample(default.keys(), 20_000)]
    real += [word.title() for lang in MAIN_LANGUAGES for word in top_n_list(lang, 10_000) if word.isalpha()]
    kinds = [kind for kind, share in _KINDS.items() for _ in range(share)]
    for number in range(count):
        town, (feature_class, code, form) = chance.choice(towns), chance.choice(kinds)
        stem = chance.choice(real) if number % 20 == 0 else "".join(chance.choices(_SYLLABLES, k=3)).title()
        name, other = form.format(stem), f"{stem}a" if number % 4 == 0 else ""
        lat, lon = (0.9999 * degrees + chance.uniform(-0.015, 0.015) for degrees in (town.lat, town.lon))
        region = town.region.partition(".")[2]
        yield (
            f"{10**8 + number}\t{name}\t{name}\t{other}\t{lat:.5f}\t{lon:.5f}\t{feature_class}\t{code}\t"
            f"{town.country}\t\t{region}\t\t\t\t0\t\t0\tUTC\t2026-01-01\n"
        )


def parsing_speeds(store: str, documents: list[Document], batch_size: int) -> list[float]:
    """Characters a second from empty caches, without the store and with it. The best of a few rounds, in turn."""
    size = sum(len(document["text"]) for document in documents)
    clock = time.perf_counter if "://" in store else time.process_time  # a database works in another process

    def speed(store: str | None) -> float:
        geoparser = geoparser_on(store)
        start = clock()
        for batch in batches(documents, batch_size):
            geoparser.read_all([ParseRequest(each["text"], **hints(each)) for each in batch])
        return size / (clock() - start)

    return list(map(max, zip(*((speed(None), speed(store)) for _ in range(_ROUNDS)), strict=True)))


def main(count: str = "5000000", store: str = "") -> None:
    if store == "postgres":
        with running_cluster(find_programs()) as cluster:
            main(count, cluster.new_database())
        return
    with tempfile.TemporaryDirectory() as name:
        dump, note = Path(name, "generated.txt"), Path(name, "note.txt")
        store = store or f"{name}/places.db"
        with dump.open("w", encoding="utf-8") as file:
            file.writelines(generated_rows(int(count)))
        note.write_text("Le bateau de Genève est arrivé à Lausanne.", encoding="utf-8")
        print("import:", measure("gazetteer", "import", str(dump), "--gazetteer", store), flush=True)
        if Path(store).exists():
            print(f"file: {Path(store).stat().st_size / 2**20:.0f} MB")
        print("first answer:", measure("geoparse", str(note), "--lang", "fr", "--gazetteer", store))
        documents = [document for each in load_sets().values() for document in each]
        pulses = [passage for each in documents for passage in passages(each)]
        for title, texts, batch_size in ("documents", documents, 1), ("pulses", pulses, _PULSES_IN_A_BATCH):
            before, after = parsing_speeds(store, texts, batch_size)
            print(f"{title}, characters/s: {before:,.0f} without, {after:,.0f} with: {after / before:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
