"""A date as a reader of the text's language would write it."""

import datetime
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_skeleton


@lru_cache(maxsize=100_000)
def date_in_words(date: str, lang: str | None) -> str:
    match [int(part) for part in date.split("-")]:
        case [year, month, day]:
            return format_date(datetime.date(year, month, day), "long", _locale(lang))
        case [year, month]:
            return format_skeleton("yMMMM", datetime.date(year, month, 1), locale=_locale(lang))
    return date


@lru_cache
def _locale(lang: str | None) -> Locale:
    try:
        return Locale.parse("en_GB" if lang in ("en", None) else lang)
    except (UnknownLocaleError, ValueError):
        return Locale("en", "GB")
