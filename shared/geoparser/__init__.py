"""Finding the places in a text. `db.open_geoparser` makes one."""

from shared.geoparser.areas import Area
from shared.geoparser.protocol import Geoparser, Mention

__all__ = ["Area", "Geoparser", "Mention"]
