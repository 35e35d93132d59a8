import os
from itertools import count, islice

import pytest

from shared.cores import in_order
from shared.errors import PulsemapError

LARGE = 400_000


def test_a_small_input_starts_no_process():
    assert list(in_order(lambda job: (job, os.getpid()), "ab", len, 2)) == [
        ("a", os.getpid()),
        ("b", os.getpid()),
    ]


def test_an_endless_input_comes_out_in_order_and_is_read_only_a_little_ahead():
    jobs = count()
    results = in_order(str, jobs, lambda _: LARGE, 2)
    assert list(islice(results, 200)) == list(map(str, range(200)))
    results.close()
    assert next(jobs) < 210


def test_a_worker_that_dies_is_reported():
    codes = ["0"] * 3 + ["__import__('os')._exit(1)"]
    with pytest.raises(PulsemapError, match="--jobs 1"):
        list(in_order(eval, codes, lambda _: LARGE, 2))
