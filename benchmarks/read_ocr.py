"""METS/ALTO and Olive: pulsemap beside a bare lxml parse and walk, then on all cores, then at ten times the input.

python -m benchmarks.read_ocr FOLDER... [--scale [COPIES]]

Each folder holds one issue, or a zip of books, and no other OCR.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil
from lxml import etree

from shared.cores import usable_cores
from shared.documents import read_documents

COMMAND = Path(sys.executable).with_name("pulsemap")


def text_files(folder: Path) -> Iterator[bytes]:
    for path in sorted(folder.rglob("*")):
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                yield from (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        elif path.suffix == ".xml" and not any(word in path.name.lower() for word in ("mets", "toc", "pg0")):
            yield path.read_bytes()


def bare_walk(folder: Path) -> int:
    """Only the words, from only the files that hold them: no articles, hyphens, dates or confidence."""
    count = 0
    for content in filter(None, text_files(folder)):
        root = etree.fromstring(content)
        if root.tag == "XMD-entity":
            words = [word.text for word in root.iter("W", "QW")]
        else:
            words = [word.get("CONTENT") for word in root.iter("{*}String")]
        count += len(words)
    return count


def pulsemap(folder: Path) -> int:
    return sum(1 for _ in read_documents([str(folder)], lambda _: None, jobs=1))


def cpu_seconds(readers: list[Callable[[], int]], runs: int) -> list[float]:
    """The best of several runs, taken in turns, since other work on the machine only ever adds time."""
    best = [float("inf")] * len(readers)
    for _ in range(runs):
        for index, read in enumerate(readers):
            start = time.process_time()
            read()
            best[index] = min(best[index], time.process_time() - start)
    return best


def run_command(folder: Path, jobs: int) -> tuple[float, float, float]:
    """Seconds on the clock, how many cores were busy, and the most memory of all processes in MB."""
    start = time.perf_counter()
    command = [COMMAND, "read", folder, "--jobs", str(jobs)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    cpu: dict[int, float] = {}
    memory = 0
    while process.poll() is None:
        try:
            family = [process, *process.children()]
            memory = max(memory, sum(member.memory_info().rss for member in family))
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        except psutil.Error:
            pass
        time.sleep(0.05)
    clock = time.perf_counter() - start
    return clock, sum(cpu.values()) / clock, memory / 2**20


def scale(folder: Path, copies: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        original = shutil.copytree(folder, Path(scratch, "original"), copy_function=shutil.copyfile)
        for count in (copies, 10 * copies):
            archive = Path(scratch, str(count))
            for number in range(count):
                shutil.copytree(original, archive / f"{number:05}", copy_function=os.link)
            for jobs in (usable_cores(), 1) if count > copies else (usable_cores(),):
                clock, cores, memory = run_command(archive, jobs)
                print(f"{folder.name}\t{count}\t{jobs}\t{clock:.1f}\t{cores:.2f}\t{memory:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--scale", type=int, nargs="?", const=50, metavar="COPIES")
    arguments = parser.parse_args()
    if arguments.scale:
        print("input\tcopies\tjobs\tseconds\tcores busy\tMB")
        for folder in arguments.folders:
            scale(folder, arguments.scale)
        return
    print("input\twords\tbare words/s\tpulsemap words/s\tratio")
    for folder in arguments.folders:
        words = bare_walk(folder)
        if not pulsemap(folder):  # this also loads the language model
            sys.exit(f"{folder} gives no documents")
        bare, ours = cpu_seconds([partial(bare_walk, folder), partial(pulsemap, folder)], arguments.runs)
        print(f"{folder.name}\t{words}\t{words / bare:,.0f}\t{words / ours:,.0f}\t{bare / ours:.2f}")


if __name__ == "__main__":
    main()
