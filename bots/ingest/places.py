"""The places of a whole document, for the options that need them."""

from functools import cached_property

from db import open_geoparser
from shared.config import Source
from shared.documents import Document
from shared.geo import Point
from shared.geoparser import Geoparser, Mention
from shared.geoparser.focus import resolve_focus


class PlaceFinder:
    """Opens the gazetteer only when first asked: most sources never need it."""

    def __init__(self, source: Source, gazetteer: str | None) -> None:
        self._source = source
        self._gazetteer = gazetteer

    def in_document(self, document: Document) -> list[Mention]:
        return self.in_text(f"{document.title or ''}\n{document.text}", document)

    def in_text(self, text: str, document: Document) -> list[Mention]:
        own = self._geoparser.locate(document.focus) if isinstance(document.focus, str) else document.focus
        return self._geoparser.parse(text, lang=document.lang, focus=own or self._focus, date=document.date)

    @cached_property
    def _geoparser(self) -> Geoparser:
        return open_geoparser(self._gazetteer)

    @cached_property
    def _focus(self) -> Point | None:
        return resolve_focus(self._geoparser, self._source.focus)
