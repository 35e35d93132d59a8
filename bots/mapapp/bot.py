"""One round of MapApp."""

from maps import SiteOptions, build_site
from shared.config import MapAppConfig
from shared.rounds import Round

NAME = "mapapp"


def run(settings: MapAppConfig, this_round: Round) -> None:
    config = this_round.config
    if not config.geopulses.exists():
        this_round.tally[f"skipped (MapBot has not written {config.geopulses} yet)"] += 1
        return
    options = SiteOptions(title=settings.title)
    if settings.tiles:
        tiles = None if settings.tiles == "none" else settings.tiles
        options = SiteOptions(settings.title, tiles, settings.tiles_attribution)
    this_round.tally["on the map"] = build_site([config.geopulses], config.site, options, this_round.report)
