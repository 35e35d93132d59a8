"""config.yaml: its keys, and reading it."""

from shared.config.loading import load_config
from shared.config.mapapp import MapAppConfig
from shared.config.model import (
    Bots,
    Config,
    Followed,
    Form,
    GeoparsingConfig,
    IngestConfig,
    MapBotConfig,
    Source,
)

__all__ = [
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
]
