"""The places of a whole document, for the options that need them."""

from functools import cached_property

from db import open_geoparser
from shared.config import Source
from shared.documents import Document
from shared.geo import Point
from shared.geoparser import Area, Geoparser, Mention
from shared.geoparser.focus import resolve_focus


class PlaceFinder:
    """Opens the gazetteer only when first asked: most sources never need it."""

    def __init__(self, source: Source, gazetteer: str | None) -> None:
        self._source = source
        self._gazetteer = gazetteer

    def __reduce__(self) -> tuple[type["PlaceFinder"], tuple[Source, str | None]]:
        """A copy in another process opens the gazetteer for itself."""
        return PlaceFinder, (self._source, self._gazetteer)

    def names_wanted_place(self, document: Document) -> bool:
        """Any place, or one within the source's area. Names are resolved first, so that Paris is not bent to Texas."""
        mentions = self.in_text(f"{document.title or ''}\n{document.text}", document)
        return any(self._area is None or self._area.holds(mention) for mention in mentions)

    def in_text(self, text: str, document: Document) -> list[Mention]:
        return self.geoparser.parse(
            text, lang=document.lang, focus=self.focus_of(document), date=document.date
        )

    def focus_of(self, document: Document) -> Point | None:
        own = self.geoparser.locate(document.focus) if isinstance(document.focus, str) else document.focus
        return own or self._focus

    @cached_property
    def geoparser(self) -> Geoparser:
        return open_geoparser(self._gazetteer)

    @cached_property
    def _focus(self) -> Point | None:
        return resolve_focus(self.geoparser, self._source.focus)

    @cached_property
    def _area(self) -> Area | None:
        return self.geoparser.area(self._source.within) if self._source.within else None
