"""WARC, WET and ARC: a document for each page that was fetched successfully."""

import re
from collections.abc import Iterator

from shared.documents.source import Source
from shared.documents.tasks import Task

_START = re.compile(rb"[\r\n]*(?:WARC/\d\.\d+\r?\n|filedesc://)")


def recognises(source: Source) -> bool:
    return _START.match(source.head) is not None


def read(source: Source) -> Iterator[Task]:
    from shared.documents.warc.reader import Reader

    source.may_be_empty = True
    return Reader(source).tasks()
