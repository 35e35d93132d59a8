"""The dates of records: the order of day and month in a file, dates in three columns, and counts of days."""

import datetime
import logging
import re

from shared.documents.options import DAY_ORDERS
from shared.documents.source import Source
from shared.text.dates import AmbiguousDateError, DayOrder, order_shown_by, read_date

_log = logging.getLogger(__name__)
_NUMBER = re.compile(r"(\d{1,5})(?:[.,]\d+)?")  # a fraction is the time of day
_LAST_YEAR = 2199
# Spreadsheets count a 29 February 1900 that never was, as day 60.
_DAY_ZERO = datetime.date(1899, 12, 31)
_LEAP_DAY = 60


class DateReader:
    """For the dates of one file."""

    def __init__(self, source: Source) -> None:
        self._name = source.name
        self._day_counts = source.options.day_counts
        self._given = DAY_ORDERS.get(source.options.date_order or "")
        self._shown: set[DayOrder] = {self._given} if self._given else set()
        self._order = self._given

    def learn_from(self, text: str) -> None:
        """A date such as 27/08/1883 shows the order of the others."""
        evidence = order_shown_by(text)
        if evidence is None or evidence in self._shown:
            return
        self._shown.add(evidence)
        self._order = self._given or (evidence if len(self._shown) == 1 else None)
        if len(self._shown) > 1:
            against = "--date-order" if self._given else "earlier dates"
            _log.warning(
                "%s: %r has its %s, unlike %s. Check the others.", self._name, text, evidence, against
            )

    def awaits_order(self, text: str) -> bool:
        """Whether a later date might settle this one."""
        try:
            if text and not self._shown:
                read_date(text, None)
        except ValueError as error:
            return isinstance(error, AmbiguousDateError)
        return False

    def read(self, text: str) -> str:
        if self._day_counts and (number := _NUMBER.fullmatch(text)):
            days = int(number[1])
            if days > (_LAST_YEAR if self._day_counts == "mixed" else 0):
                return (_DAY_ZERO + datetime.timedelta(days - (days > _LEAP_DAY))).isoformat()
        try:
            return read_date(text, self._order)
        except AmbiguousDateError:
            raise ValueError(
                f"the date {text!r} could have its day or its month first: "
                "give --date-order day-first or month-first"
            ) from None
        except ValueError:
            if (number := _NUMBER.fullmatch(text)) and int(number[1]) > _LAST_YEAR:
                raise ValueError(
                    f"the date {text!r} may be a spreadsheet's count of days: if so, give --day-counts all, "
                    f"or --day-counts mixed where numbers up to {_LAST_YEAR} are years"
                ) from None
            raise


def date_from_parts(year: str, month: str, day: str) -> str:
    """The month may be a number or a name. A part that is empty or 0 is not known."""
    month, day = (part.removesuffix(".0").strip(" .").lstrip("0") for part in (month, day))
    try:
        # The column says that it is a year, so -44 and 1659/60 need no more than they do alone.
        date = read_date(year.removesuffix(".0"))
        if not month:
            return date
        number = month if month.isdecimal() else read_date(f"{month} 2000").removeprefix("2000-")
        return read_date(f"{date}-{int(number):02}" + (f"-{int(day):02}" if day else ""))
    except ValueError:
        given = zip(("year", "month", "day"), (year, month, day), strict=True)
        parts = ", ".join(f"{name} {part[:40]!r}" for name, part in given if part)
        raise ValueError(f"cannot read a date from {parts}") from None
