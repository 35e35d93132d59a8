"""What a pulse and a geopulse hold."""

from msgspec import Struct

from shared.geo import Scale


class Event(Struct, frozen=True):
    kind: str | None = None
    killed: int | None = None
    injured: int | None = None
    age: int | None = None
    weapons: tuple[str, ...] = ()


class Pulse(Struct, frozen=True, gc=False):
    text: str
    citation: str | None = None
    link: str | None = None
    date: str | None = None  # of what it tells: 1883, 1883-08 or 1883-08-27
    key: str | None = None
    event: Event | None = None
    entities: tuple[str, ...] = ()  # its ordinary tags, without "#"


class Place(Struct, frozen=True, gc=False):
    name: str
    lon: float
    lat: float
    scale: Scale = "point"


class Geopulse(Struct, frozen=True, gc=False):
    pulse: Pulse
    places: tuple[Place, ...]
