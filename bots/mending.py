"""Putting things right across the bots: answering again, and taking a source down."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from bots.geoparsing import bot as geoparsing
from bots.ingest import bot as ingest
from bots.pipeline import FLOW, Pipeline, choose_bots
from shared.config import MAP_CONFIG, Config
from shared.errors import SetupError
from shared.rounds import Round
from shared.state.memory import accounts_with_ledgers
from shared.web.urls import is_web_url


def redo(account: str | None, pipeline: Pipeline) -> int:
    settings = pipeline.config.bots.geoparsing
    if settings is None:
        raise SetupError("the config has no bot geoparsing. Add it under `bots:`.")
    followed = [followed.account for followed in settings.follow]
    if account and account not in followed:
        raise SetupError(f"GeoParsingBot does not follow @{account}. It follows {', '.join(followed)}.")
    work = partial(geoparsing.run, settings, redo=[account] if account else followed)
    return max(pipeline.run_errand("geoparsing", work), _pass_on("mapbot", pipeline))


def remove(source: str, pipeline: Pipeline, *, undo: bool) -> int:
    """`source` is an account, or a file, folder or URL that IngestBot has read."""
    config = pipeline.config
    name = source.removeprefix("@").lower()
    own_accounts = accounts_with_ledgers(config.data, ingest.NAME)
    if config.bots.ingest:
        own_accounts = sorted({*own_accounts, *(source.account for source in config.bots.ingest.sources)})
    settings = config.bots.geoparsing

    is_member = settings is not None and any(followed.account == name for followed in settings.follow)
    if (name in own_accounts or is_member) and not source.startswith("@") and _could_be_path(source, config):
        raise SetupError(f"{source} is both an account and a path. Write @{name} or ./{source}.")

    if name in own_accounts:
        status = _set_removed([name], None, pipeline, undo=undo)
    elif settings and (is_member or source.startswith("@")):
        if undo:
            raise SetupError(f"@{name} is not one of our accounts. To answer it again: pulsemap redo {name}")
        status = pipeline.run_errand("geoparsing", partial(geoparsing.withdraw, name, settings))
        return max(status, _pass_on("mapbot", pipeline))
    else:
        origin = source if source == "-" or is_web_url(source) else os.path.abspath(source)  # noqa: PTH100
        status = _set_removed(own_accounts, origin, pipeline, undo=undo)
    if status == SetupError.exit_status:
        return status
    return max(status, _pass_on("ingest" if undo else "geoparsing", pipeline))


def _could_be_path(source: str, config: Config) -> bool:
    # The one account of `pulsemap map` is hidden from its users, whose folder may be gone by now.
    return Path(source).exists() or (config.data / MAP_CONFIG).exists()


def _set_removed(accounts: list[str], origin: str | None, pipeline: Pipeline, *, undo: bool) -> int:
    def work(this_round: Round) -> None:
        count = sum(ingest.set_removed(account, origin, this_round, removed=not undo) for account in accounts)
        if origin and not count:
            raise SetupError(
                f"nothing was {'removed' if undo else 'posted'} from {origin}. Name an account, or a file, folder "
                "or URL as `pulsemap status` lists it."
            )

    return pipeline.run_errand("ingest", work)


def _pass_on(first: str, pipeline: Pipeline) -> int:
    """Let the bots further down the flow follow at once. Those on other machines follow in their own time."""
    later = [name for name in choose_bots(pipeline.config, []) if FLOW.index(name) >= FLOW.index(first)]
    return replace(pipeline, recheck_all=True).run_once(later)
