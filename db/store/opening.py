"""The store that the `gazetteer` setting names."""

import re
from pathlib import Path

from platformdirs import user_data_path

from db.extras import needing_extra
from db.store.base import Store
from db.store.sqlite import SqliteStore

# Wide, so that a mistyped one is never taken for a path and shown with its password.
_CONNECTION_STRING = re.compile(r"://|\b(host|hostaddr|dbname|service|user|password|port)\s*=")


def open_store(gazetteer: str | None) -> Store:
    if not gazetteer:
        # Not in the cache: that may be cleared, and imports cannot be built again.
        return SqliteStore(user_data_path("pulsemap") / "places.db")
    if not _CONNECTION_STRING.search(gazetteer):
        return SqliteStore(Path(gazetteer).expanduser())
    with needing_extra("postgres", "A gazetteer in PostgreSQL"):
        from db.store.postgres import PostgresStore
    return PostgresStore(gazetteer)


def address_to_keep(gazetteer: str | None) -> str | None:
    """The same setting, fit to be written into a folder that may be published."""
    if not gazetteer or not _CONNECTION_STRING.search(gazetteer):
        return gazetteer
    from db.store.postgres import without_password

    return without_password(gazetteer)
