"""What the operator can choose about the site."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SiteOptions:
    title: str = "pulsemap"
    tiles: str | None = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    """A Leaflet URL template, or None for country outlines alone."""
    tiles_attribution: str = "© OpenStreetMap contributors https://www.openstreetmap.org/copyright"
    """Plain text, in which a web address becomes a link."""
