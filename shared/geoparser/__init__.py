"""Finding the places in a text. `db.open_geoparser` makes one."""

from shared.geoparser.protocol import Geoparser, Mention

__all__ = ["Geoparser", "Mention"]
