"""The `mapapp` section of config.yaml. docs/site.md explains its keys."""

from typing import Annotated

from shared.config.sections import BotConfig
from shared.config.values import from_text


def _tiles(text: str) -> str:
    if text.lower() == "none":
        return "none"
    if "{z}" not in text:
        raise ValueError(
            f"{text!r} names no tiles: write none, or a template like https://…/{{z}}/{{x}}/{{y}}.png"
        )
    return text


class MapAppConfig(BotConfig):
    title: str = "pulsemap"
    tiles: Annotated[str, from_text(_tiles)] | None = None
    tiles_attribution: str = ""
