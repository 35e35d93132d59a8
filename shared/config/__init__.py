"""config.yaml: its keys, and reading it."""

from shared.config.following import Followed
from shared.config.loading import load_config
from shared.config.map_folder import MAP_CONFIG
from shared.config.mapapp import MapAppConfig
from shared.config.model import (
    ANYONE,
    Bots,
    Config,
    Form,
    GeoparsingConfig,
    IngestConfig,
    MapBotConfig,
    Source,
    Vanished,
)

__all__ = [
    "ANYONE",
    "MAP_CONFIG",
    "Bots",
    "Config",
    "Followed",
    "Form",
    "GeoparsingConfig",
    "IngestConfig",
    "MapAppConfig",
    "MapBotConfig",
    "Source",
    "Vanished",
    "load_config",
]
