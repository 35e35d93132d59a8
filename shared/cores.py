"""Work through a stream on every core, in order and in constant memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from shared.batches import batches
from shared.errors import PulsemapError

Job = TypeVar("Job")
Result = TypeVar("Result")

# In characters. A worker takes as long to start as this much takes to parse.
_WORTH_SHARING = 1_000_000
_BATCH = 100_000
_BATCHES_AHEAD = 3  # for each worker
_MOST_WORKERS = 8  # about as many as one reader can feed

_work: Callable[[Any], Any]  # in a worker


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], size: Callable[[Job], int], workers: int
) -> Iterator[Result]:
    """`map(work, jobs)`. Once the input proves large, `work` is pickled and sent to other processes."""
    jobs = iter(jobs)
    done = 0
    for job in jobs:
        yield work(job)
        done += size(job)
        if workers > 1 and done > _WORTH_SHARING:
            yield from _shared_out(work, batches(jobs, _BATCH, lambda job: size(job) + 10), workers)


def _shared_out(work: Callable[[Job], Result], stream: Iterator[list[Job]], workers: int) -> Iterator[Result]:
    # Spawned, since neither threads nor an open gazetteer survive a fork.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (work,))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for batch in stream:
            pending.append(pool.submit(_do_batch, batch))
            while pending and (pending[0].done() or len(pending) > workers * _BATCHES_AHEAD):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool:
        raise PulsemapError("a worker was killed, perhaps for lack of memory. Try --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do_batch(batch: list[Any]) -> list[Any]:
    return list(map(_work, batch))
