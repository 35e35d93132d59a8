"""An Excel workbook: a record for each row of each sheet that has a `text` column."""

import datetime
import logging
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from shared.documents import limits
from shared.documents.model import Document
from shared.documents.records import Record, field_name, read_records
from shared.documents.source import Source, UnreadableError
from shared.documents.tables import TITLE_ROWS, check_header, header_score, is_record

_log = logging.getLogger(__name__)
# A zip's first member starts with its name, 30 bytes in.
_OFFICE_FILE = re.compile(rb"PK\x03\x04.{26}(?:\[Content_Types\]\.xml|_rels/|docProps/|xl/)", re.DOTALL)
_LITERALS = re.compile(r'\[[^]]*\]|"[^"]*"|\\.')  # in a number format


def recognises(source: Source) -> bool:
    return _OFFICE_FILE.match(source.head) is not None and b"xl/w" in source.head


def read(source: Source) -> Iterator[Document]:
    with tempfile.TemporaryFile() as copy:  # a zip is read from its end
        shutil.copyfileobj(source.stream, copy)
        yield from read_records(source, _records(source, _open(copy)))


def _open(file: IO[bytes]) -> Any:
    from openpyxl import load_workbook

    try:
        members = zipfile.ZipFile(file).infolist()
    except zipfile.BadZipFile:
        raise UnreadableError("a workbook that is cut short or damaged: get it again") from None
    if limits.expands_too_far(sum(m.compress_size for m in members), sum(m.file_size for m in members)):
        raise UnreadableError(limits.EXPANDS_TOO_FAR)
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which we do not read
    return load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _records(source: Source, workbook: Any) -> Iterator[Record]:
    passed_over: list[tuple[str, UnreadableError]] = []
    has_table = False
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state too few rows
        rows = ((number, list(map(_text, row))) for number, row in enumerate(sheet.rows, 1))
        filled = ((number, cells) for number, cells in rows if any(map(str.strip, cells)))
        if not (top := list(islice(filled, TITLE_ROWS))):
            continue
        header = max(top, key=lambda row: header_score(list(map(field_name, row[1]))))
        names = list(map(field_name, header[1]))
        try:
            check_header(names, ", ".join(filter(None, header[1])))
        except UnreadableError as error:
            passed_over.append((f"sheet {sheet.title!r}", error))
            continue
        has_table = True
        for part in (top[top.index(header) + 1 :], filled):
            for number, cells in part:
                if is_record(cells, names):
                    fields = {"text": ""} | dict(zip(names, cells, strict=False))
                    yield Record(f"sheet {sheet.title!r}, row {number}", fields)
    for place, reason in passed_over:
        if has_table:  # beside a table, it is probably the notes or the totals
            _log.warning("%s, %s was left out: %s", source.name, place, reason)
        else:
            source.fail(str(reason), place)


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, datetime.date):
        return _date_as_shown(value, _LITERALS.sub("", cell.number_format).lower())
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n")


def _date_as_shown(date: datetime.date, number_format: str) -> str:
    """Excel stores "March 1921" as the first of that month."""
    return date.isoformat()[: 10 if "d" in number_format else 7 if "m" in number_format else 4]
