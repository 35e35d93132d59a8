"""The index: SQLite FTS5 files in the cache, and a catalogue of the inputs that they hold."""

from bots.query.index.collection import Collection, open_collection

__all__ = ["Collection", "open_collection"]
