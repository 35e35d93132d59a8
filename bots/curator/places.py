"""The place that each document is chiefly about."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from db import open_geoparser
from shared.composing.articles import main_place
from shared.cores import spread_over
from shared.documents import Document
from shared.geo import Point
from shared.geoparser import Geoparser, Mention
from shared.geoparser.areas import Bounds
from shared.geoparser.focus import resolve_focus
from shared.progress import progress

_OPENING = 2000  # characters; a text names its main place early


@dataclass
class Locator:
    """Opens the gazetteer when first asked. Its copy in another process opens its own."""

    gazetteer: str | None = None
    focus: Point | str | None = None
    within: Bounds | None = None
    corrections: Path | None = None
    jobs: int | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def geoparser(self) -> Geoparser:
        corrections = None
        if self.corrections:  # the config's libraries take a while to load
            from shared.config.corrections import load_corrections

            corrections = load_corrections(self.corrections)
        return open_geoparser(self.gazetteer).guided(self.within, corrections)

    @cached_property
    def usual_focus(self) -> Point | None:
        return resolve_focus(self.geoparser, self.focus)

    def check(self) -> None:
        """A wrong option is better known before a long archive has been read."""
        if self.gazetteer or self.focus or self.within or self.corrections:
            resolve_focus(self.geoparser, self.focus)

    def mentions(self, text: str, document: Document) -> list[Mention]:
        own = self.geoparser.locate(document.focus) if isinstance(document.focus, str) else document.focus
        return self.geoparser.parse(
            text, lang=document.lang, focus=own or self.usual_focus, date=document.date
        )

    def main_places(self, documents: Iterable[Document]) -> list[Mention | None]:
        places = []
        with progress("Geoparsing", "documents") as bar:
            for place in spread_over(self.jobs)(self.main_place_of, documents, _cost):
                places.append(place)
                bar.update()
        return places

    def main_place_of(self, document: Document) -> Mention | None:
        mentions = self.mentions(f"{document.title or ''}\n{document.text[:_OPENING]}", document)
        return next(iter(main_place(mentions)), None)


def _cost(document: Document) -> int:
    return min(len(document.text), _OPENING)
