import random

import pytest


@pytest.fixture
def trials(request):
    """A seeded generator for each of so many trials, times `--fuzz`. A failure's output ends with its seed."""

    def each(count):
        for seed in range(count * request.config.getoption("fuzz")):
            print("seed", seed)
            yield random.Random(seed)

    return each
