"""Work through a stream on every core, in order and in constant memory."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from shared.errors import PulsemapError
from shared.logs import set_up_logging

Job = TypeVar("Job")
Result = TypeVar("Result")

# Costs are rough microseconds. Geoparsing a character takes about one.
_WORTH_STARTING = {"fork": 200_000, "spawn": 1_500_000}  # a spawned worker loads its libraries anew
_BATCH = 100_000
_MOST_JOBS = 1000  # in a batch
_QUEUED = 3  # batches for each worker
_MOST_AHEAD = 32  # batches; enough to keep this process busy while the workers start
_MOST_CORES = 8  # about as many as one reader can feed

_work: Callable[[Any], Any]  # in a worker


class Spread(Protocol):
    """`map(work, jobs)`, with help from elsewhere. Work, jobs and results may be pickled."""

    def __call__(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], cost: Callable[[Job], int]
    ) -> Iterator[Result]: ...


Workers = int | Spread | None  # so many processes, a cluster, or one process for each core


def spread_over(workers: Workers) -> Spread:
    return workers if callable(workers) else partial(in_order, cores=workers or usable_cores())


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_CORES)


def in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], cost: Callable[[Job], int], cores: int
) -> Iterator[Result]:
    """`map(work, jobs)`. Once the input proves large, `work` is pickled and other processes help."""
    jobs = iter(jobs)
    spent = 0
    for job in jobs:
        yield work(job)
        spent += cost(job)
        if cores > 1 and spent > _WORTH_STARTING[_start_method()]:
            try:
                with closing(_Team(work, cores - 1)) as team:
                    yield from _shared_out(team, jobs, cost)
            except BrokenProcessPool:
                raise PulsemapError(
                    "a worker was killed, perhaps for lack of memory. Try --jobs 1."
                ) from None


def _start_method() -> str:
    """A fork copies the locks of other threads as they stand, and on macOS is never safe."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _shared_out(
    team: "_Team[Job, Result]", jobs: Iterator[Job], cost: Callable[[Job], int]
) -> Iterator[Result]:
    batch: list[Job] = []
    total = 0
    for job in jobs:
        batch.append(job)
        total += cost(job)
        if not total:  # cheaper to do than to send
            team.do(batch)
        elif total >= _BATCH or len(batch) >= _MOST_JOBS:
            team.share(batch)
        else:
            continue
        batch, total = [], 0
        yield from team.results(leaving=_MOST_AHEAD)
    team.do(batch)
    yield from team.results(leaving=0)


class _Team(Generic[Job, Result]):
    """This process and its workers. It does a batch itself whenever they have enough waiting."""

    def __init__(self, work: Callable[[Job], Result], workers: int) -> None:
        context = multiprocessing.get_context(_start_method())
        # Pickled even for a fork, which an open gazetteer does not survive.
        self._pool = ProcessPoolExecutor(workers, context, _start_worker, (pickle.dumps(work),))
        self._work = work
        self._workers = workers
        self._pending: deque[Future[list[Result]]] = deque()

    def share(self, batch: list[Job]) -> None:
        if sum(not future.done() for future in self._pending) < self._workers * _QUEUED:
            self._pending.append(self._pool.submit(_do_batch, batch))
        else:
            self.do(batch)

    def do(self, batch: list[Job]) -> None:
        future: Future[list[Result]] = Future()
        future.set_result(list(map(self._work, batch)))
        self._pending.append(future)

    def results(self, leaving: int) -> Iterator[Result]:
        while self._pending and (self._pending[0].done() or len(self._pending) > leaving):
            yield from self._pending.popleft().result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start_worker(work: bytes) -> None:
    global _work
    _work = pickle.loads(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends its workers
    set_up_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do_batch(batch: list[Any]) -> list[Any]:
    return list(map(_work, batch))
