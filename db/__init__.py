"""The gazetteer, and the factory that opens a geoparser on it."""
