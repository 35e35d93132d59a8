"""The index: SQLite FTS5 files in the cache, and a catalogue of the inputs that they hold."""

from bots.query.index.building import may_pass
from bots.query.index.collection import Collection, open_collection

__all__ = ["Collection", "may_pass", "open_collection"]
