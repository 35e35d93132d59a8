"""The static site: page, data files and search index."""

from maps.build import build_site
from maps.options import SiteOptions

__all__ = ["SiteOptions", "build_site"]
