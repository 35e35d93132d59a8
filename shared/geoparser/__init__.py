"""Find the place names in a text and give them coordinates. `pulsemap.db.open_geoparser` makes a geoparser."""

from pulsemap.shared.geoparser.areas import Area
from pulsemap.shared.geoparser.protocol import (
    CONTEXT_PASSAGES,
    Corrections,
    Geoparser,
    Mention,
    ParseRequest,
    Reading,
)

__all__ = ["CONTEXT_PASSAGES", "Area", "Corrections", "Geoparser", "Mention", "ParseRequest", "Reading"]
