"""The static site: page, data files and search index."""

from maps.build import build_site
from maps.settings import site_settings, with_site_limits, with_site_settings
from shared.config.mapapp import SiteOptions

__all__ = ["SiteOptions", "build_site", "site_settings", "with_site_limits", "with_site_settings"]
