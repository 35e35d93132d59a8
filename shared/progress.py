"""Progress on standard error, shown only in a terminal and only once a job takes a while."""

from typing import Any

from tqdm import tqdm


def progress(job: str, unit: str) -> "tqdm[Any]":
    return tqdm(desc=job, unit=f" {unit}", delay=1, leave=False, disable=None)
