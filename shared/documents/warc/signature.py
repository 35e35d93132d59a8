"""Knowing a web archive by its first bytes."""

import re
import zlib
from contextlib import suppress
from itertools import islice

GZIP_START = b"\x1f\x8b\x08"
START = re.compile(rb"[\r\n]*(?:WARC/\d\.\d+\r?\n|filedesc://)")
_MOST_TRIED = 20
_MOST_UNPACKED = 2**24


def has_damaged_start(head: bytes) -> bool:
    """Whether it is gzipped by record, and a later member tells what the first no longer can."""
    if not head.startswith(GZIP_START[:2]):
        return False
    for found in islice(re.compile(GZIP_START).finditer(head, 1), _MOST_TRIED):
        with suppress(zlib.error):
            if START.match(zlib.decompressobj(wbits=31).decompress(head[found.start() :], 100)):
                return not _begins_soundly(head)
    return False


def _begins_soundly(head: bytes) -> bool:
    """As does a gzipped tar file, in which the members of a WARC may stand as they are."""
    try:
        zlib.decompressobj(wbits=31).decompress(head, _MOST_UNPACKED)
    except zlib.error:
        return False
    return True
