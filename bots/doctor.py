"""Checking a set-up without changing it. Each fault comes with its fix."""

import ipaddress
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import NamedTuple
from urllib.parse import urlsplit

from db import open_geoparser
from db.geoparsepy_engine import open_engine
from shared.config import ANYONE, Config, Followed, GeoparsingConfig, Source
from shared.config.corrections import load_corrections
from shared.config.crawl import Collection
from shared.config.posting import Posting
from shared.config.query import QueryConfig
from shared.documents import find_inputs
from shared.documents.sifting import LeftOut
from shared.errors import Failure, PulsemapError
from shared.geoparser.focus import resolve_focus
from shared.platform import Platform, connect
from shared.platform.connecting import token_variable
from shared.platform.consent import declines_bots
from shared.platform.mastodon import MastodonPlatform
from shared.state.cursors import require_same_platform, saved_cursors
from shared.web.urls import hide_secrets, is_web_url

_LEAST_FREE_BYTES = 500 * 1024**2
# Mastodon's own limits for an account.
_POSTS_PER_HOUR = 100
_PAGES_PER_WINDOW, _PAGE_WINDOW = 300, timedelta(minutes=15)
_SCOPES = ("read:accounts", "read:statuses", "write:accounts", "write:statuses")


class Finding(NamedTuple):
    subject: str
    text: str
    is_fault: bool


class Fault(PulsemapError):
    pass


def examine(config: Config) -> Iterator[Finding]:
    with ExitStack() as connections:
        for subject, check in _Doctor(config, connections).checks():
            try:
                yield Finding(subject, check(), is_fault=False)
            except PulsemapError as fault:
                yield Finding(subject, str(fault), is_fault=True)


class _Doctor:
    """A check returns what it found, or raises an error that names the fix."""

    def __init__(self, config: Config, connections: ExitStack) -> None:
        self._config = config
        self._bots = config.bots
        self._sources = config.bots.postings
        self._connections = connections
        self._working: dict[str, MastodonPlatform] = {}

    def checks(self) -> Iterator[tuple[str, Callable[[], str]]]:
        yield "data folder", self._data_folder
        if self._bots.geoparsing or self._sources:
            yield "gazetteer", self._gazetteer
        for followed in self._bots.geoparsing.follow if self._bots.geoparsing else ():
            if followed.engine == "geoparsepy":
                yield f"geoparsepy for @{followed.account}", partial(self._geoparsepy, followed)
        for collection in self._bots.crawl.collections if self._bots.crawl else ():
            yield f"collection {collection.name}", partial(self._collection, collection)
        for source in self._sources:
            yield f"input of @{source.account}", partial(self._input, source)
        if query := self._bots.query:
            yield f"archive of @{query.account}", partial(self._input, query)
        if self._bots.geoparsing and self._bots.mapbot:
            yield "flow", partial(self._flow, self._bots.geoparsing)
        if not self._config.is_local:
            yield from self._server_checks()
        elif self._config.local_platform.exists():
            yield "platform", self._local_platform

    def _server_checks(self) -> Iterator[tuple[str, Callable[[], str]]]:
        geoparsing, mapbot = self._bots.geoparsing, self._bots.mapbot
        yield "server", self._server
        own = [source.account for source in self._sources] + [
            bot.account for bot in (self._bots.crawl, geoparsing, mapbot, self._bots.query) if bot
        ]
        for account in dict.fromkeys(own):
            yield f"@{account}", partial(self._own_account, account)
        if geoparsing and (reader := self._working.get(geoparsing.account)):
            for followed in geoparsing.follow:
                yield f"following @{followed.account}", partial(self._followed, reader, followed.account)
            yield "budget", partial(self._budget, reader, geoparsing)
        if mapbot and (reader := self._working.get(mapbot.account)):
            for author in self._config.map_authors:
                if author != ANYONE:
                    yield f"author @{author}", partial(self._author, reader, author)

    def _data_folder(self) -> str:
        data = self._config.data
        folder = next(path for path in (data, *data.parents) if path.exists())
        try:
            TemporaryFile(dir=folder).close()
        except OSError as error:
            raise Fault(
                f"cannot write in {folder} ({error.strerror}). Set `data` to a folder of your own."
            ) from None
        free = shutil.disk_usage(folder).free
        # geopulses.json is replaced by a new copy.
        needed = _LEAST_FREE_BYTES + (
            self._config.geopulses.stat().st_size if self._config.geopulses.exists() else 0
        )
        if free < needed:
            raise Fault(f"{folder} has {free // 1024**2} MB free. Make room for {needed // 1024**2} MB.")
        return f"{data}, {free // 1024**2:,} MB free"

    def _gazetteer(self) -> str:
        geoparser = open_geoparser(self._config.gazetteer)
        follow = self._bots.geoparsing.follow if self._bots.geoparsing else []
        for focus in [*(source.focus for source in self._sources), *(followed.focus for followed in follow)]:
            resolve_focus(geoparser, focus)
        for source in self._sources:
            if isinstance(source, Source) and source.within:
                geoparser.area(source.within)
        for followed in follow:
            geoparser.guided(followed.within, load_corrections(followed.corrections))
        return f"opens, and knows the places in the config ({geoparser.attribution})"

    def _geoparsepy(self, followed: Followed) -> str:
        engine = open_engine(open_geoparser(self._config.gazetteer), followed, self._config.gazetteer)
        return f"is installed, with NLTK's data, and its tables have places ({engine.attribution})"

    def _collection(self, collection: Collection) -> str:
        from bots.crawl.checking import check_collection

        return check_collection(collection, self._config.gazetteer)

    def _input(self, source: Posting | QueryConfig) -> str:
        failures: list[Failure] = []
        inputs = list(
            find_inputs(
                [name for name in source.input if not self._config.awaits_crawl(name)],
                failures.append,
                skip=self._config.own_files,
            )
        )
        if failures:
            raise Fault(f"{'; '.join(map(str, failures))}. Paths in `input` are relative to the config file.")
        for found in inputs:
            if (
                is_web_url(found.name)
                and not next(found.pieces(failures.append, source.reading_options(None)), None)
                and (failures := [each for each in failures if not isinstance(each, LeftOut)])
            ):
                raise Fault(hide_secrets(f"{failures[-1]}. Check the address in `input`."))
        return f"{len(inputs):,} to read"

    def _flow(self, geoparsing: GeoparsingConfig) -> str:
        if not {ANYONE, geoparsing.account} & set(self._config.map_authors):
            raise Fault(f"no reply of @{geoparsing.account} reaches the map. Add it to bots.mapbot.authors.")
        followed = {followed.account for followed in geoparsing.follow}
        if unread := [source.account for source in self._sources if source.account not in followed]:
            raise Fault(f"no pulse of @{unread[0]} reaches the map. Add it to bots.geoparsing.follow.")
        return "each bot reads the one before it"

    def _local_platform(self) -> str:
        self._require_own_state(self._connections.enter_context(connect(self._config, "doctor")).address)
        return f"local, in {self._config.local_platform}"

    def _server(self) -> str:
        address = urlsplit(self._config.platform)
        if address.scheme == "http" and not _is_this_machine(address.hostname or ""):
            raise Fault("over http the tokens travel unencrypted. Write https:// in `platform`.")
        self._require_own_state(self._config.platform)
        return self._config.platform

    def _require_own_state(self, address: str) -> None:
        for cursor in saved_cursors(self._config.data, "*"):
            require_same_platform(self._config.data, cursor.platform, address)

    def _own_account(self, account: str) -> str:
        platform = self._connections.enter_context(connect(self._config, account))
        assert isinstance(platform, MastodonPlatform)
        profile = platform.profile(account)
        granted = platform.scopes()
        is_asked = self._bots.query and self._bots.query.account == account
        needed = (*_SCOPES, "read:notifications") if is_asked else _SCOPES
        if granted and (
            missing := [s for s in needed if s not in granted and s.partition(":")[0] not in granted]
        ):
            raise Fault(
                f"the token lacks {', '.join(missing)}. Tick them under Preferences, Development, "
                f"and put the new token in {token_variable(account)}."
            )
        self._working[account] = platform
        scopes = "has the scopes" if granted else "the server does not tell its scopes"
        flag = "flagged as a bot" if profile.is_bot else "will be flagged as a bot at the first run"
        return f"the token works, {scopes}; {platform.limit.characters} characters a post; {flag}"

    def _followed(self, reader: Platform, account: str) -> str:
        if declines_bots(reader.profile(account).note):
            raise Fault(
                "its profile says #nobot, so it is never answered. Take it out of bots.geoparsing.follow."
            )
        return "exists"

    def _author(self, reader: Platform, account: str) -> str:
        reader.profile(account)
        return "exists"

    def _budget(self, reader: MastodonPlatform, geoparsing: GeoparsingConfig) -> str:
        """Our own accounts count with their cap, others with what they have posted of late."""
        rates: dict[str, float] = {}
        for followed in geoparsing.follow:
            caps = [s.hourly_cap(is_local=False) or 0 for s in self._sources if s.account == followed.account]
            with suppress(PulsemapError):  # an unknown account has its own finding
                rates[followed.account] = max(caps) if caps else reader.posts_per_hour(followed.account)
        total = sum(rates.values())
        if total > _POSTS_PER_HOUR:
            raise Fault(
                f"the followed accounts post up to {total:.0f} an hour, @{max(rates, key=rates.__getitem__)} most, "
                f"and an account may reply {_POSTS_PER_HOUR} times. Lower `per_hour`, or share the accounts out "
                "among several GeoParsingBots."
            )
        # An account costs two calls a round, one of them a page, and a page has a third of the allowance.
        shortest = _PAGE_WINDOW * 2 * (len(geoparsing.follow) + 1) / _PAGES_PER_WINDOW
        if geoparsing.every < shortest:
            raise Fault(
                f"reading {len(geoparsing.follow)} accounts this often may pass the server's limit. "
                f"Set bots.geoparsing.every to {shortest.total_seconds():.0f}s or more."
            )
        return f"up to {total:.0f} pulses an hour, of {_POSTS_PER_HOUR} that can be answered"


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
