"""`pulsemap remove`: take a source down, through every bot that has used it."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pulsemap.bots.curator import bot as curator
from pulsemap.bots.geoparsing import bot as geoparsing
from pulsemap.bots.ingest import bot as ingest
from pulsemap.bots.mapbot import bot as mapbot
from pulsemap.bots.query import bot as query
from pulsemap.runner.pipeline import Pipeline
from pulsemap.shared.config import Config, map_folder_at
from pulsemap.shared.config.curator import StoryConfig
from pulsemap.shared.config.post_settings import PostSettings
from pulsemap.shared.documents.inputs.folders import is_within
from pulsemap.shared.documents.urls.remote import is_remote
from pulsemap.shared.messaging.round import Round
from pulsemap.shared.messaging.state.bot_state import accounts_with_ledgers
from pulsemap.shared.runtime.errors import SetupError


def remove_source(source: str, pipeline: Pipeline, *, undo: bool) -> int:
    """`source` is an account, a story's title, or a file, folder or URL that was read."""
    config = pipeline.config
    name = source.removeprefix("@").lower()
    removal = _Removal(pipeline, undo=undo)
    is_own = name in removal.ingest_accounts or name in removal.curator_accounts
    is_member = any(followed.account == name for followed in config.bots.follow)
    if (is_own or is_member) and not source.startswith("@") and _could_be_path(source, config):
        raise SetupError(f"{source} is both an account and a path. Write @{name} or ./{source}.")

    if is_own:
        statuses = list(removal.remove_account(name))
    elif (config.bots.geoparsing or config.bots.query) and (is_member or source.startswith("@")):
        if undo:
            advice = f" To map its posts again: pulsemap redo {name}" if is_member else ""
            raise SetupError(f"@{name} is not one of our accounts.{advice}")
        statuses = []
        for status in _remove_member(name, pipeline):
            statuses.append(status)
            if status == SetupError.exit_status:  # a mistyped name is reported once
                break
        return max(*statuses, pipeline.run_from("mapbot"))
    else:
        statuses = list(removal.remove_input(source))
    if SetupError.exit_status in statuses:
        return SetupError.exit_status
    return max(*statuses, pipeline.run_from("ingest" if undo else "geoparsing"))


def _remove_member(name: str, pipeline: Pipeline) -> Iterator[int]:
    """Yield each bot's exit status."""
    bots = pipeline.config.bots
    if bots.geoparsing:
        yield pipeline.run_task("geoparsing", partial(geoparsing.withdraw, name, bots.geoparsing))
    if bots.mapbot and pipeline.config.mapbot_answers:
        yield pipeline.run_task("mapbot", partial(mapbot.forget, name, bots.mapbot))
    if bots.query:
        yield pipeline.run_task("query", partial(query.withdraw, name, bots.query))


class _Removal:
    """Runs the removal in each bot that posts from a source, and yields each bot's exit status."""

    def __init__(self, pipeline: Pipeline, *, undo: bool) -> None:
        self._run_task = pipeline.run_task
        self._bots = pipeline.config.bots
        self._removed = not undo
        self.ingest_accounts = _accounts(ingest.NAME, self._bots.sources, pipeline.config)
        self.curator_accounts = _accounts(curator.NAME, self._bots.stories, pipeline.config)

    def remove_account(self, account: str) -> Iterator[int]:
        if account in self.ingest_accounts:
            yield self._remove_documents([account], None, must_be_known=False)
        if account in self.curator_accounts:
            yield self._remove_stories(account, None)
        own = [settings for settings in self._bots.sources_and_stories if settings.account == account]
        yield self._remove_quotations([origin for settings in own for origin in settings.input])

    def remove_input(self, source: str) -> Iterator[int]:
        origin = source if source == "-" or is_remote(source) else os.path.abspath(source)  # noqa: PTH100
        stories = [
            story for story in self._bots.stories if story.title == source or _story_reads_from(story, origin)
        ]
        for story in stories:
            yield self._remove_stories(story.account, [story.title])
        query_inputs = self._bots.query.input if self._bots.query else []
        is_query_input = any(is_within(each, origin) or is_within(origin, each) for each in query_inputs)
        is_known = bool(stories) or (is_query_input and (is_remote(origin) or Path(origin).exists()))
        yield self._remove_documents(self.ingest_accounts, origin, must_be_known=not is_known)
        yield self._remove_quotations([origin])

    def _remove_documents(self, accounts: list[str], origin: str | None, *, must_be_known: bool) -> int:
        def work(this_round: Round) -> None:
            counts = [
                ingest.set_removed(each, origin, this_round, removed=self._removed) for each in accounts
            ]
            if must_be_known and not any(counts):
                raise SetupError(
                    f"nothing was {'posted' if self._removed else 'removed'} from {origin}. Name an account "
                    "(as @name), a story's title, or a file, folder or URL as `pulsemap status` lists it."
                )

        return self._run_task("ingest", work) if accounts or must_be_known else 0

    def _remove_stories(self, account: str, titles: list[str] | None) -> int:
        own = [story for story in self._bots.stories if story.account == account]
        work = partial(curator.set_removed, account, own, titles, removed=self._removed)
        return self._run_task("curator", work)

    def _remove_quotations(self, origins: list[str]) -> int:
        if not self._bots.query:
            return 0
        work = partial(query.set_removed, origins, self._bots.query, removed=self._removed)
        return self._run_task("query", work)


def _accounts(bot: str, configured: Sequence[PostSettings], config: Config) -> list[str]:
    return sorted({*accounts_with_ledgers(config.data, bot), *(each.account for each in configured)})


def _story_reads_from(story: StoryConfig, origin: str) -> bool:
    return any(
        each == origin or (each.startswith(origin + os.sep) and not is_remote(each)) for each in story.input
    )


def _could_be_path(source: str, config: Config) -> bool:
    # The one account of `pulsemap map` is hidden from its users, whose folder may be gone by now.
    return Path(source).exists() or bool(map_folder_at(config.data))
