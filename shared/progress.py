"""Progress on standard error, shown only in a terminal and only once a job takes a while."""

from typing import Any

from tqdm import tqdm

tqdm.monitor_interval = 0  # with its thread running, workers could not be forked


def progress(job: str, unit: str) -> "tqdm[Any]":
    return tqdm(desc=job, unit=f" {unit}", delay=1, leave=False, disable=None)
