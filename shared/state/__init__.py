"""What a bot remembers, and the one outbox through which every bot posts."""

from shared.state.cursors import Cursor
from shared.state.memory import Memory, Tables, open_ledger, open_memory
from shared.state.outbox import Outbox, word
from shared.state.plan import Message

__all__ = ["Cursor", "Memory", "Message", "Outbox", "Tables", "open_ledger", "open_memory", "word"]
