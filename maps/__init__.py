"""The static site: page, data files and search index."""

from maps.build import build_site
from shared.config.mapapp import SiteOptions

__all__ = ["SiteOptions", "build_site"]
