"""Putting things right across the bots: answering again, and taking a source down."""

import os
from collections.abc import Iterator, Sequence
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
    followed = list(dict.fromkeys(followed.account for followed in settings.follow))
    if account and account not in followed:
        raise SetupError(f"GeoParsingBot does not follow @{account}. It follows {', '.join(followed)}.")
    work = partial(geoparsing.run, settings, redo=[account] if account else followed)
    return max(pipeline.run_errand("geoparsing", work), _pass_on("mapbot", pipeline))


def remove(source: str, pipeline: Pipeline, *, undo: bool) -> int:
    """`source` is an account, a story's title, or a file, folder or URL that was read."""
    config = pipeline.config
    name = source.removeprefix("@").lower()
    removal = _Removal(pipeline, undo=undo)
    is_own = name in removal.ingesting or name in removal.telling
    is_member = any(followed.account == name for followed in config.bots.follow)
    if (is_own or is_member) and not source.startswith("@") and _could_be_path(source, config):
        raise SetupError(f"{source} is both an account and a path. Write @{name} or ./{source}.")

    if is_own:
        statuses = list(removal.of_account(name))
    elif (settings := config.bots.geoparsing) and (is_member or source.startswith("@")):
        if undo:
            raise SetupError(f"@{name} is not one of our accounts. To answer it again: pulsemap redo {name}")
        status = pipeline.run_errand("geoparsing", partial(geoparsing.withdraw, name, settings))
        return max(status, _pass_on("mapbot", pipeline))
    else:
        statuses = list(removal.of_input(source))
    if SetupError.exit_status in statuses:
        return SetupError.exit_status
    return max(*statuses, _pass_on("ingest" if undo else "geoparsing", pipeline))


class _Removal:
    """Tells each bot that posts from a source, and yields the exit status of each."""

    def __init__(self, pipeline: Pipeline, *, undo: bool) -> None:
        self._run_errand = pipeline.run_errand
        self._bots = pipeline.config.bots
        self._removed = not undo
        self.ingesting = _accounts(ingest.NAME, self._bots.sources, pipeline.config)
        self.telling = _accounts(curator.NAME, self._bots.stories, pipeline.config)

    def of_account(self, account: str) -> Iterator[int]:
        if account in self.ingesting:
            yield self._documents([account], None, must_be_known=False)
        if account in self.telling:
            yield self._stories(account, None)
        postings = [posting for posting in self._bots.postings if posting.account == account]
        yield self._quotations([origin for posting in postings for origin in posting.input])

    def of_input(self, source: str) -> Iterator[int]:
        origin = source if source == "-" or is_remote(source) else os.path.abspath(source)  # noqa: PTH100
        meant = [
            story for story in self._bots.stories if story.title == source or _is_told_from(story, origin)
        ]
        for story in meant:
            yield self._stories(story.account, [story.title])
        asked = self._bots.query.input if self._bots.query else []
        is_asked = any(is_within(each, origin) or is_within(origin, each) for each in asked)
        is_known = bool(meant) or (is_asked and (is_remote(origin) or Path(origin).exists()))
        yield self._documents(self.ingesting, origin, must_be_known=not is_known)
        yield self._quotations([origin])

    def _documents(self, accounts: list[str], origin: str | None, *, must_be_known: bool) -> int:
        def work(this_round: Round) -> None:
            counts = [
                ingest.set_removed(each, origin, this_round, removed=self._removed) for each in accounts
            ]
            if must_be_known and not any(counts):
                raise SetupError(
                    f"nothing was {'posted' if self._removed else 'removed'} from {origin}. Name an account, "
                    "a story's title, or a file, folder or URL as `pulsemap status` lists it."
                )

        return self._run_errand("ingest", work) if accounts or must_be_known else 0

    def _stories(self, account: str, titles: list[str] | None) -> int:
        own = [story for story in self._bots.stories if story.account == account]
        work = partial(curator.set_removed, account, own, titles, removed=self._removed)
        return self._run_errand("curator", work)

    def _quotations(self, origins: list[str]) -> int:
        if not self._bots.query:
            return 0
        work = partial(query.set_removed, origins, self._bots.query, removed=self._removed)
        return self._run_errand("query", work)


def _accounts(bot: str, configured: Sequence[Posting], config: Config) -> list[str]:
    return sorted({*accounts_with_ledgers(config.data, bot), *(each.account for each in configured)})


def _is_told_from(story: StoryConfig, origin: str) -> bool:
    return any(
        each == origin or (each.startswith(origin + os.sep) and not is_remote(each)) for each in story.input
    )


def _could_be_path(source: str, config: Config) -> bool:
    # The one account of `pulsemap map` is hidden from its users, whose folder may be gone by now.
    return Path(source).exists() or (config.data / MAP_CONFIG).exists()


def _pass_on(first: str, pipeline: Pipeline) -> int:
    """Let the bots further down the flow follow at once. Those on other machines follow in their own time."""
    later = [name for name in choose_bots(pipeline.config, []) if FLOW.index(name) >= FLOW.index(first)]
    return replace(pipeline, recheck_all=True).run_once(later)
