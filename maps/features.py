"""One GeoJSON feature, checked and tidied. Files made elsewhere get the benefit of the doubt."""

from typing import Any

import msgspec

from shared.geo import Scale, is_on_earth

_AREAS: tuple[Scale, ...] = ("region", "country")


class Card(msgspec.Struct, omit_defaults=True, gc=False):
    """What a visitor reads about a geopulse. This is all of its text that is published."""

    content: str
    entities: list[str] = []
    date: str = ""
    citation: str = ""
    source: str = ""
    account: str = ""
    url: str = ""
    lang: str = ""
    warning: str = ""


class Feature(msgspec.Struct, gc=False):
    lon: float
    lat: float
    scale: Scale
    place: str
    post: str
    card: Card


def read_feature(data: Any) -> Feature:
    """Raises ValueError, with the reason, for what cannot be drawn."""
    if not isinstance(data, dict):
        raise ValueError("not a GeoJSON feature")
    lon, lat = _position(data.get("geometry"))
    properties = data.get("properties") or {}
    if not isinstance(properties, dict):
        raise ValueError("its properties are not an object")
    get = properties.get
    card = Card(
        content=_text(get("content")),
        entities=_entities(get("entities")),
        date=_text(get("date")),
        citation=_text(get("citation")),
        source=_text(get("source")),
        account=_text(get("account")),
        url=_text(get("url")),
        lang=_text(get("lang")),
        warning=_text(get("warning")),
    )
    scale: Scale = properties["scale"] if get("scale") in _AREAS else "point"
    return Feature(lon, lat, scale, _text(get("place")), _text(get("post")), card)


def _position(geometry: Any) -> tuple[float, float]:
    if not isinstance(geometry, dict):
        raise ValueError("it has no geometry")
    if geometry.get("type") != "Point":
        raise ValueError("its geometry is not a Point")
    coordinates = geometry.get("coordinates")
    if not isinstance(coordinates, list) or len(coordinates) < 2:
        raise ValueError("it has no coordinates")
    lon, lat = coordinates[:2]
    if type(lon) not in (float, int) or type(lat) not in (float, int):
        raise ValueError("its coordinates are not numbers")
    if not is_on_earth(lon, lat):
        raise ValueError(f"[{lon}, {lat}] is not a longitude (±180) and a latitude (±90)")
    return lon, lat


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, (int, float)) else ""


def _entities(value: Any) -> list[str]:
    # GIS programs export a list as one string.
    tags = value if isinstance(value, list) else _text(value).replace(",", " ").split()
    return [name for tag in tags if (name := _text(tag).lstrip("#"))]
