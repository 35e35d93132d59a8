"""Whole numbers as variable-length bytes: seven bits each, lowest first. loader.js reads them back."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.int64]


def packed_sizes(numbers: Numbers) -> Numbers:
    sizes = np.ones(len(numbers), dtype=np.int64)
    for bits in range(7, int(numbers.max(initial=0)).bit_length(), 7):
        sizes += numbers >> bits > 0
    return sizes


def pack(values: ArrayLike) -> bytes:
    """Pack numbers that are not negative. In a data file, the bytes appear as base64."""
    numbers = np.asarray(values, dtype=np.int64)
    sizes = packed_sizes(numbers)
    packed = np.empty(sizes.sum(), dtype=np.uint8)
    positions = np.cumsum(sizes) - sizes
    while len(numbers):
        continues = numbers > 0x7F
        packed[positions] = numbers & 0x7F | continues << 7
        numbers, positions = numbers[continues] >> 7, positions[continues] + 1
    return packed.tobytes()


def pack_changes(values: ArrayLike) -> bytes:
    """Pack each number's difference from the one before, with the sign in the lowest bit."""
    changes = np.diff(np.asarray(values, dtype=np.int64), prepend=0)
    return pack(np.abs(changes) * 2 - (changes < 0))
