"""The keys of a source that say how web archives, mementos and feeds are read. docs/web.md explains them."""

import re
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator

from shared.config.sections import Section
from shared.config.values import AnyCase, Folder, OneOrMore, WebAddress
from shared.documents.options import Options
from shared.web.selection import Period, Span, read_span

_Names = Annotated[list[Annotated[str, Field(min_length=1)]], OneOrMore, Field(default_factory=list)]


def _seconds(value: Any) -> float:
    found = re.fullmatch(r"(\d{1,4}(?:[.,]\d+)?)\s?(?:s|sec|seconds?)?", str(value).strip().lower())
    if not found:
        raise ValueError(f"{value!r} is not a number of seconds: write it as 2 or 0.5")
    return float(found[1].replace(",", "."))


class Reading(Section):
    urls: _Names
    captured: (
        Annotated[Span, PlainValidator(lambda value: read_span(str(value))), PlainSerializer(str)] | None
    ) = None
    one_per: Annotated[Period | None, AnyCase] = None
    all_pages: bool = False
    full_text: bool = False
    timegate: WebAddress | None = None
    allow: _Names
    delay: Annotated[float, PlainValidator(_seconds)] | None = None
    cache: Folder | None = None
    offline: bool = False

    def reading_options(self, lang: str | None) -> Options:
        return Options(lang, **{name: getattr(self, name) for name in Reading.model_fields})

    @property
    def reading_basis(self) -> dict[str, Any]:
        """When this changes, the same inputs may give other documents."""
        chosen = set(Reading.model_fields) - {"delay", "cache"}
        return self.model_dump(mode="json", include=chosen, exclude_defaults=True)
