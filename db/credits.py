"""The credits that a map must carry for its places."""

from collections.abc import Iterable

GEONAMES = "GeoNames (CC BY 4.0)"
OPENSTREETMAP = "© OpenStreetMap contributors (ODbL)"
DEFAULT_PLACES = f"Places: {GEONAMES}, Unicode CLDR, Debian iso-codes"


def joined(default: str, imported: Iterable[str]) -> str:
    return ", ".join([default, *(credit for credit in dict.fromkeys(imported) if credit not in default)])
