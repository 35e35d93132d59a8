"""The time and memory that a run of the command takes."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import IO, NamedTuple

import psutil

COMMAND = Path(sys.executable).with_name("pulsemap")
_LOOK_EVERY, _LONGEST_PAUSE = 0.05, 0.25  # seconds


class Cost(NamedTuple):
    """CPU time and memory are those of all the command's processes together."""

    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.megabytes:.0f} MB"


def measure(
    *arguments: object, program: object = COMMAND, folder: Path | None = None, output: IO[bytes] | None = None
) -> Cost:
    start, cpu_before, ended = time.perf_counter(), _children_cpu(), Event()
    with tempfile.TemporaryFile("w+") as messages, ThreadPoolExecutor() as watcher:
        command = list(map(str, (program, *arguments)))
        process = subprocess.Popen(command, stdout=output or subprocess.DEVNULL, stderr=messages, cwd=folder)
        peak = watcher.submit(_peak_memory, psutil.Process(process.pid), ended)
        process.wait()
        seconds = time.perf_counter() - start
        ended.set()
        if process.returncode:
            messages.seek(0)
            sys.exit(f"pulsemap {arguments[0]} failed:\n{messages.read()[-2000:]}")
    return Cost(seconds, _children_cpu() - cpu_before, peak.result() / 1e6)


def _peak_memory(process: psutil.Process, ended: Event) -> int:
    """A long run is looked at less often, since looking takes a core from it."""
    peak, start = 0, time.monotonic()
    while not ended.wait(min(_LOOK_EVERY + (time.monotonic() - start) / 50, _LONGEST_PAUSE)):
        with suppress(psutil.Error):
            peak = max(
                peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
            )
    return peak


def build_gazetteer() -> None:
    """So that no timed run has to."""
    subprocess.run([COMMAND, "geoparse", "-"], input=b"In Bern.", check=True, stdout=subprocess.DEVNULL)


def _children_cpu() -> float:
    return os.times().children_user + os.times().children_system
