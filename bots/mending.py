"""Putting things right across the bots: answering again, and taking a source down."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bots.curator import bot as curator
from bots.geoparsing import bot as geoparsing
from bots.ingest import bot as ingest
from bots.pipeline import FLOW, Pipeline, choose_bots
from bots.query import bot as query
from shared.config import MAP_CONFIG, Config
from shared.config.curator import StoryConfig
from shared.config.posting import Posting
from shared.documents.folders import is_within
from shared.documents.remote import is_remote
from shared.errors import SetupError
from shared.rounds import Round
from shared.state.memory import accounts_with_ledgers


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
    """`source` is an account, a story's title, or a file, folder or URL that was read."""
    config = pipeline.config
    name = source.removeprefix("@").lower()
    sources = config.bots.ingest.sources if config.bots.ingest else []
    stories = config.bots.curator.stories if config.bots.curator else []
    ingesting = _accounts(ingest.NAME, sources, config)
    telling = _accounts(curator.NAME, stories, config)
    own_accounts = [*ingesting, *telling]
    settings = config.bots.geoparsing

    is_member = settings is not None and any(followed.account == name for followed in settings.follow)
    if (name in own_accounts or is_member) and not source.startswith("@") and _could_be_path(source, config):
        raise SetupError(f"{source} is both an account and a path. Write @{name} or ./{source}.")

    if name in own_accounts:
        statuses = [_set_removed([name], None, pipeline, undo=undo)] if name in ingesting else []
        statuses += (
            [_set_stories_removed(name, stories, None, pipeline, undo=undo)] if name in telling else []
        )
        origins = [
            each for posting in config.bots.postings if posting.account == name for each in posting.input
        ]
    elif settings and (is_member or source.startswith("@")):
        if undo:
            raise SetupError(f"@{name} is not one of our accounts. To answer it again: pulsemap redo {name}")
        status = pipeline.run_errand("geoparsing", partial(geoparsing.withdraw, name, settings))
        return max(status, _pass_on("mapbot", pipeline))
    else:
        origin = source if source == "-" or is_remote(source) else os.path.abspath(source)  # noqa: PTH100
        meant = [story for story in stories if story.title == source or _is_told_from(story, origin)]
        statuses = [
            _set_stories_removed(each.account, stories, [each.title], pipeline, undo=undo) for each in meant
        ]
        asked = config.bots.query.input if config.bots.query else []
        is_asked = any(is_within(each, origin) or is_within(origin, each) for each in asked)
        is_known = bool(meant) or (is_asked and (is_remote(origin) or Path(origin).exists()))
        statuses.append(_set_removed(ingesting, origin, pipeline, undo=undo, must_be_known=not is_known))
        origins = [origin]
    if config.bots.query:
        work = partial(query.set_removed, origins, config.bots.query, removed=not undo)
        statuses.append(pipeline.run_errand("query", work))
    if SetupError.exit_status in statuses:
        return SetupError.exit_status
    return max(*statuses, _pass_on("ingest" if undo else "geoparsing", pipeline))


def _accounts(bot: str, configured: Sequence[Posting], config: Config) -> list[str]:
    return sorted({*accounts_with_ledgers(config.data, bot), *(each.account for each in configured)})


def _is_told_from(story: StoryConfig, origin: str) -> bool:
    return any(
        each == origin or (each.startswith(origin + os.sep) and not is_remote(each)) for each in story.input
    )


def _could_be_path(source: str, config: Config) -> bool:
    # The one account of `pulsemap map` is hidden from its users, whose folder may be gone by now.
    return Path(source).exists() or (config.data / MAP_CONFIG).exists()


def _set_stories_removed(
    account: str, stories: list[StoryConfig], titles: list[str] | None, pipeline: Pipeline, *, undo: bool
) -> int:
    own = [story for story in stories if story.account == account]
    return pipeline.run_errand(
        "curator", partial(curator.set_removed, account, own, titles, removed=not undo)
    )


def _set_removed(
    accounts: list[str], origin: str | None, pipeline: Pipeline, *, undo: bool, must_be_known: bool = False
) -> int:
    def work(this_round: Round) -> None:
        count = sum(ingest.set_removed(account, origin, this_round, removed=not undo) for account in accounts)
        if must_be_known and not count:
            raise SetupError(
                f"nothing was {'removed' if undo else 'posted'} from {origin}. Name an account, a story's title, "
                "or a file, folder or URL as `pulsemap status` lists it."
            )

    return pipeline.run_errand("ingest", work)


def _pass_on(first: str, pipeline: Pipeline) -> int:
    """Let the bots further down the flow follow at once. Those on other machines follow in their own time."""
    later = [name for name in choose_bots(pipeline.config, []) if FLOW.index(name) >= FLOW.index(first)]
    return replace(pipeline, recheck_all=True).run_once(later)
