"""geoparsepy as a second engine. Nothing heavy is imported until it is chosen."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Protocol, runtime_checkable

from db.credits import OPENSTREETMAP
from db.extras import needing_extra
from shared.geo import Point
from shared.geoparser import Geoparser

LICENCE = (
    "geoparsepy's licence allows only research, education and evaluation, unless the University of Southampton "
    "grants you more. What you publish from its results must credit that university and cite Middleton, "
    "Kordopatis-Zilos, Papadopoulos and Kompatsiaris (2018), https://doi.org/10.1145/3202662"
)
# For a map. MapBot may run where the tables are out of reach, so it does not ask whose places they hold.
CREDITS = (
    OPENSTREETMAP,
    "geoparsepy (University of Southampton; Middleton et al. 2018, doi:10.1145/3202662)",
)
_log = logging.getLogger(__name__)


class EngineChoice(Protocol):
    """The keys of a followed account, or the options of a command."""

    @property
    def engine(self) -> str: ...

    @property
    def postgis(self) -> str | None: ...

    @property
    def tables(self) -> Sequence[str]: ...

    @property
    def overpass(self) -> str | None: ...


@runtime_checkable
class Prefetching(Protocol):
    def prefetch(self, texts: Iterable[tuple[str, Point | None]]) -> None:
        """Fetch in few requests what these texts, each with its focus, will need."""


def open_engine(own: Geoparser, choice: EngineChoice, gazetteer: str | None) -> Geoparser:
    """The chosen engine: our own, or geoparsepy with our own for what it does not do."""
    if choice.engine != "geoparsepy":
        return own
    tell_licence()
    with needing_extra("geoparsepy", "The engine geoparsepy"):
        from db.geoparsepy_engine.engine import GeoparsepyGeoparser
        from db.geoparsepy_engine.library import load_library
        from db.geoparsepy_engine.tables import choose_database, find_tables

        load_library()
    tables = find_tables(choose_database(choice.postgis, gazetteer), choice.tables)
    return GeoparsepyGeoparser(own, tables, choice.overpass)


@cache
def tell_licence() -> None:
    _log.warning("%s", LICENCE)
