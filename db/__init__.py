"""The gazetteer, and the factory that opens a geoparser on it."""

from db.factory import open_geoparser

__all__ = ["open_geoparser"]
