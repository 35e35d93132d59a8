"""The gazetteer, and the factory that opens a geoparser on it."""

from db.factory import open_geoparser, read_attribution

__all__ = ["open_geoparser", "read_attribution"]
