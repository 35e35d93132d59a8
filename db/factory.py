"""Open a gazetteer, building it first if need be. Heavy imports wait until they are needed."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from db.cache import cached_path, clear_out_others, lock_path, note_use
from shared.errors import SetupError
from shared.geoparser import Geoparser

if TYPE_CHECKING:
    from db.sqlite import SqliteGazetteer

_POSTGRESQL = re.compile(r"postgres(ql)?(\+\w+)?://|(host|hostaddr|dbname|service|user|port)\s*=")


def open_geoparser(gazetteer: str | None = None) -> Geoparser:
    """A geoparser on the gazetteer file at this path, or on the default one in the user's cache."""
    from shared.geoparser.engine import GazetteerGeoparser

    return GazetteerGeoparser(open_gazetteer(gazetteer))


def read_attribution(gazetteer: str | None) -> str:
    """The credit that a map must carry. The default gazetteer's is known without building or opening it."""
    from db.default.recipe import ATTRIBUTION

    return ATTRIBUTION if gazetteer is None else open_gazetteer(gazetteer).attribution


def open_gazetteer(gazetteer: str | None = None) -> "SqliteGazetteer":
    from db.default.recipe import fingerprint
    from db.sqlite import SqliteGazetteer

    if gazetteer is None:
        # Named by its recipe, so that two installs that share a cache do not rebuild each other's file.
        path = cached_path(fingerprint())
        note_use(path)
    elif _POSTGRESQL.match(gazetteer.strip()):
        # The string may hold a password, so it is not repeated.
        raise SetupError(
            "gazetteer: this version cannot use PostgreSQL. Give a file's path, or leave it out."
        )
    else:
        path = Path(gazetteer).expanduser()
    try:
        if not path.exists():
            _build_once(path)
            if gazetteer is None:
                clear_out_others(path)
    except OSError as error:
        fix = "Set PULSEMAP_CACHE to a folder" if gazetteer is None else "Choose a path"
        raise SetupError(
            f"cannot build the gazetteer {path}: {error}. {fix} that you can write to."
        ) from error
    return SqliteGazetteer(path)


def _build_once(path: Path) -> None:
    from filelock import FileLock

    from db.default.build import build

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock_path(path)):
        if not path.exists():  # another process may have built it while we waited
            build(path)
