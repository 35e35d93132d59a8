"""Finding the places in a text. `db.open_geoparser` makes one."""

from shared.geoparser.areas import Area
from shared.geoparser.protocol import PASSAGES_REMEMBERED, Corrections, Geoparser, Mention, Reading

__all__ = ["PASSAGES_REMEMBERED", "Area", "Corrections", "Geoparser", "Mention", "Reading"]
