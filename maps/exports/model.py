"""The passages, dots and places that an export is written from."""

from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from msgspec import Struct

from pulsemap.shared.messaging.pulse.model import PulseEvent
from pulsemap.shared.text.excerpt import Span

_GAZETTEERS = {
    "geonames": "https://sws.geonames.org/{}/",
    "osm": "https://www.openstreetmap.org/{}",
    "pleiades": "https://pleiades.stoa.org/places/{}",
}


class Dot(Struct, array_like=True, gc=False):
    """One place in one passage."""

    place: int  # its index in `MapData.places`
    name: str  # in the passage's language
    mentions: list[Span]  # in the passage's published text; empty if the words are unknown or withheld
    is_checked: bool


class ExportedPassage(Struct, array_like=True, gc=False):
    account: str
    post: str
    key: str | None
    document: str
    position: int  # in its document, from 0
    text: str  # as much as may be published
    lang: str | None
    date: str | None
    source: str  # the paper, book, file or site
    title: str | None
    record_id: str | None  # the document's id in its source
    page: str | None
    citation: str | None
    link: str | None
    warning: str | None
    event: PulseEvent | None
    dots: list[Dot]


class Place(NamedTuple):
    name: str  # its commonest
    lon: float
    lat: float
    scale: str
    gazetteer_id: str | None
    country: str | None
    passages: int
    documents: int

    @property
    def url(self) -> str | None:
        """Its address in a public gazetteer, if it has one."""
        gazetteer, _, number = (self.gazetteer_id or "").partition(":")
        return _GAZETTEERS[gazetteer].format(number) if gazetteer in _GAZETTEERS else None

    @property
    def urn(self) -> str:
        return stable_urn("place", self.lon, self.lat, self.scale, self.gazetteer_id)


def stable_urn(*parts: object) -> str:
    """Return an identifier that depends only on the parts, so that every export gives the same."""
    return uuid5(NAMESPACE_URL, "\n".join(map(str, ("pulsemap", *parts)))).urn
