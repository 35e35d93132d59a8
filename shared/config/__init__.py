"""config.yaml: its keys, and reading it."""

from shared.config.following import Followed
from shared.config.loading import MAP_CONFIG, load_config, write_config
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
    "load_config",
    "write_config",
]
