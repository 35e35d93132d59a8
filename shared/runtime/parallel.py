"""A parallel map over a stream with multiprocessing, in order and in constant memory."""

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
from contextlib import closing, contextmanager
from functools import partial
from importlib.machinery import ModuleSpec
from typing import Any, Generic, Protocol, TypeVar

from pulsemap.shared.runtime.errors import PulsemapError
from pulsemap.shared.runtime.logs import set_up_logging

Job = TypeVar("Job")
Result = TypeVar("Result")

# Costs are rough microseconds. Geoparsing a character takes about one.
_WORTH_STARTING = {"fork": 200_000, "spawn": 1_500_000}  # a spawned worker loads its libraries anew
_BATCH_COST = 100_000
_MAX_JOBS_PER_BATCH = 1000
_BATCHES_PER_WORKER = 3
_MAX_PENDING_BATCHES = 32  # enough to keep this process busy while the workers start
_MAX_CORES = 8  # about as many as one reader can feed

_work: Callable[[Any], Any]  # set in each worker process


class ParallelMap(Protocol):
    """`map(work, jobs)` on other processes or machines. Work, jobs and results may be pickled."""

    def __call__(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], cost: Callable[[Job], int]
    ) -> Iterator[Result]: ...


Workers = int | ParallelMap | None  # a number of processes, a cluster, or None for one process per core


def parallel_map(workers: Workers) -> ParallelMap:
    return workers if callable(workers) else partial(map_in_order, cores=workers or usable_cores())


def usable_cores() -> int:
    if multiprocessing.current_process().daemon:  # a worker of multiprocessing.Pool may not have children
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_CORES)


def map_in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], cost: Callable[[Job], int], cores: int
) -> Iterator[Result]:
    with closing(WorkerPool(work, cost, cores)) as team:
        yield from team.map(jobs)


class WorkerPool(Generic[Job, Result]):
    """A process pool in which the parent works too. Workers start only for a large job, and stay until `close`."""

    def __init__(self, work: Callable[[Job], Result], cost: Callable[[Job], int], cores: int) -> None:
        self._work = work
        self._cost = cost
        self._workers = cores - 1
        self._cost_so_far = 0
        self._pool: ProcessPoolExecutor | None = None

    def map(self, jobs: Iterable[Job]) -> Iterator[Result]:
        jobs = iter(jobs)
        if self._pool is None:
            yield from self._map_serially(jobs)
        if self._pool:
            try:
                yield from self._map_in_pool(self._pool, jobs)
            except BrokenProcessPool:
                raise PulsemapError(
                    "a worker was killed, perhaps for lack of memory. Free some, or try --jobs 1 if the command has it."
                ) from None

    def start(self) -> None:
        """Use the workers from the next job on."""
        if self._workers:
            context = multiprocessing.get_context(_start_method())
            work = pickle.dumps(self._work)  # even for a fork: an open gazetteer does not survive one
            self._pool = ProcessPoolExecutor(self._workers, context, _start_worker, (work,))
            _submit(self._pool, [])  # which forks now, before any thread can start

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _map_serially(self, jobs: Iterator[Job]) -> Iterator[Result]:
        """Run jobs in this process until workers are worth starting."""
        for job in jobs:
            yield self._work(job)
            self._cost_so_far += self._cost(job)
            if self._workers and self._cost_so_far > _WORTH_STARTING[_start_method()]:
                self.start()
                return

    def _map_in_pool(self, pool: ProcessPoolExecutor, jobs: Iterator[Job]) -> Iterator[Result]:
        pending: deque[Future[list[Result]]] = deque()
        batch: list[Job] = []
        total = 0
        for job in jobs:
            batch.append(job)
            total += self._cost(job)
            if 0 < total < _BATCH_COST and len(batch) < _MAX_JOBS_PER_BATCH:
                continue
            # Run a batch here if it costs nothing, or if the workers' queues are full.
            is_sent = (
                total and sum(not future.done() for future in pending) < self._workers * _BATCHES_PER_WORKER
            )
            pending.append(_submit(pool, batch) if is_sent else self._run_locally(batch))
            batch, total = [], 0
            while pending and (pending[0].done() or len(pending) > _MAX_PENDING_BATCHES):
                yield from pending.popleft().result()
        pending.append(self._run_locally(batch))
        while pending:
            yield from pending.popleft().result()

    def _run_locally(self, batch: list[Job]) -> Future[list[Result]]:
        future: Future[list[Result]] = Future()
        future.set_result(list(map(self._work, batch)))
        return future


def _start_method() -> str:
    """Fork only on Linux with one thread: a fork copies other threads' locks, and is never safe on macOS."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


@contextmanager
def starting_children() -> Iterator[None]:
    """Start every child process inside this."""
    # A spawned child would otherwise run the user's whole script again, unless that checks its `__name__`.
    main = sys.modules["__main__"]
    spec, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
    try:
        with _sigint_blocked():
            yield
    finally:
        main.__spec__ = spec


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Block SIGINT. A child started meanwhile inherits the mask, so Ctrl-C cannot interrupt its imports."""
    if sys.platform == "win32":  # Windows has no signal masks
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _submit(pool: ProcessPoolExecutor, batch: list[Any]) -> Future[list[Any]]:
    with starting_children():  # the pool starts its workers when they are first needed
        return pool.submit(_run_batch, batch)


def _start_worker(work: bytes) -> None:
    global _work
    _work = pickle.loads(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets Ctrl-C too, and stops its workers
    set_up_logging()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: list[Any]) -> list[Any]:
    return list(map(_work, batch))
