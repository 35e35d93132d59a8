"""One review of one map: its lists, the operations of the page, and the decisions that can be undone."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import msgspec

from pulsemap.db import open_geoparser
from pulsemap.db.download_advice import DownloadAdvice
from pulsemap.jobs.map import load_any_config
from pulsemap.jobs.site import update_site
from pulsemap.review.candidates import CandidateFinder
from pulsemap.review.decisions import Decisions
from pulsemap.review.follower import Follower
from pulsemap.review.queue import Names
from pulsemap.review.rulings import Rulings, Use
from pulsemap.review.sample_list import SampleList
from pulsemap.review.scan import Scan
from pulsemap.review.view import (
    Candidate,
    DecideRequest,
    FindRequest,
    OpenRequest,
    Precision,
    ReviewList,
    SavedDecision,
    SearchRequest,
    SelectRequest,
    StaleRequest,
    Tab,
    View,
    counted,
)
from pulsemap.review.waiting import Waiting
from pulsemap.review.waiting_lists import Events, HeldPosts, MemberCorrections, WaitingList
from pulsemap.shared.config.map_folder import map_folder_at
from pulsemap.shared.config.mapapp import NONE, SiteOptions
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.geoparser.overrides.decided_places import SearchedText
from pulsemap.shared.geoparser.overrides.decision import Decision
from pulsemap.shared.messaging.platform import connect
from pulsemap.shared.runtime.errors import PulsemapError, SetupError

_FIRST_RANKING = 2000  # passages, which are enough to find the weightiest names
_GROWTH_BETWEEN_RANKINGS = 1.2
_ROWS_BEFORE, _ROWS_AFTER = 50, 150
_SHOWN_UNMATCHED = 5


class ReviewSession:
    """Use it from one thread only, since its databases are tied to the thread that opened them."""

    def __init__(self, config_path: Path, sample_size: int, cleanup: ExitStack) -> None:
        self._config = config = load_any_config(config_path)
        if not config.bots.geoparsing:
            raise SetupError("the config has no bot geoparsing, so it has no places to review.")
        self._sample_size, self._is_map_folder = sample_size, bool(map_folder_at(config_path))
        geoparser = open_geoparser(config.gazetteer)
        platform = cleanup.enter_context(connect(config, config.bots.geoparsing.account))
        self._scan = Scan(config, geoparser, platform, cleanup.enter_context(closing(sqlite3.connect(""))))
        self._follower = cleanup.enter_context(closing(Follower(config_path)))
        self._finder = finder = CandidateFinder(config.gazetteer)
        decisions, waiting = Decisions(config_path, geoparser), Waiting(config_path)
        rulings = Rulings(decisions, self._scan)
        self._decisions, self._names = decisions, Names(rulings, finder)
        self._advice = DownloadAdvice(geoparser, config.gazetteer)
        self._download_notice = self._unmatched_notice = ""
        self._sample = SampleList(config, rulings, finder, self._scan.passage)
        self._waiting_lists: dict[str, WaitingList[Any]] = {
            "members": MemberCorrections(waiting, self._follower.wait_for_dots),
            "posts": HeldPosts(waiting),
            "events": Events(waiting, decisions),
        }
        self._main_lists: dict[str, ReviewList] = {"names": self._names, "sample": self._sample}
        self._history: list[tuple[OpenRequest, SavedDecision]] = []
        self._is_reading, self._reading_problem = True, ""

    def read(self) -> Iterator[None]:
        """Fill the lists in short steps, between which the page can be answered."""
        ranked_at = 0
        try:
            for each in self._waiting_lists.values():
                each.load()
                yield
            for passages in self._scan.steps():
                for passage in passages:
                    self._names.add(passage)
                    self._advice.note(passage.text, passage.mentions, passage.item.post.lang)
                if self._scan.read_count >= max(_FIRST_RANKING, ranked_at * _GROWTH_BETWEEN_RANKINGS):
                    ranked_at = self._scan.read_count
                    self._rank()
                yield
            self._names.is_complete = self._scan.read_count == self._scan.total
            self._unmatched_notice = _unmatched_notice(self._decisions.unmatched())
        except PulsemapError as error:
            self._reading_problem = f"Not everything could be read: {error}"
        finally:
            self._rank()
            self._is_reading = False

    def answer(self, operation: str, request: bytes) -> object:
        operations: dict[str, tuple[Callable[[Any], object], type]] = {
            "open": (self.open, OpenRequest),
            "decide": (self.decide, DecideRequest),
            "select": (self.select, SelectRequest),
            "find": (self.find, FindRequest),
            "search": (self.search, SearchRequest),
            "undo": (lambda _: self.undo(), dict),
            "draw": (lambda _: self.draw(), dict),
            "publish": (lambda _: self.publish(), dict),
        }
        if operation not in operations:
            raise StaleRequest
        run, kind = operations[operation]
        return run(msgspec.json.decode(request, type=kind))

    def open(self, request: OpenRequest, message: str = "") -> View:
        shown = self._list(request.list, request.item)
        ids = shown.ids()
        item = request.item or next(filter(shown.is_waiting, ids), None)
        at = ids.index(item) if item else 0
        site = self._config.bots.mapapp or SiteOptions()
        lists: dict[str, ReviewList] = {**self._main_lists}
        lists |= {name: each for name, each in self._waiting_lists.items() if each.ids()}
        return View(
            title=site.title if site.title != SiteOptions().title else self._config.data.resolve().name,
            tiles=None if site.tiles == NONE else {"url": site.tiles, "attribution": site.tiles_credit},
            lists=[
                Tab(name, each.title, sum(map(each.is_waiting, each.ids()))) for name, each in lists.items()
            ],
            list=request.list,
            rows=[shown.row(each) for each in ids[max(0, at - _ROWS_BEFORE) : at + _ROWS_AFTER]],
            item=shown.item(item) if item else None,
            when_empty="Reading the passages…"
            if self._is_reading and shown is not self._sample
            else shown.when_empty,
            precision=self._precision() if shown is self._sample and not item else None,
            undo=self._history[-1][1].description if self._history else None,
            message=message,
            is_working=self._is_reading or self._follower.is_working,
            progress=f"{self._reading_progress()} {self._follower.progress}".strip(),
            problem=self._follower.problem or self._reading_problem,
            notices=[each for each in (self._download_notice, self._unmatched_notice) if each],
        )

    def decide(self, request: DecideRequest) -> View:
        decided = self._list(request.list, request.item)
        step = decided.decide(request)
        where = OpenRequest(request.list, request.item)
        # After a final decision, the undo key must not take back an earlier one instead.
        self._history = [*self._history, (where, step)] if step.undo else []
        self._follow(step)
        ids = decided.ids()
        following = next(filter(decided.is_waiting, ids[ids.index(request.item) :]), None)
        return self.open(OpenRequest(request.list, following), f"Saved. {step.description}.")

    def undo(self) -> View:
        if not self._history:
            raise StaleRequest
        where, step = self._history[-1]
        if step.undo:
            step.undo()
        self._history.pop()
        self._follow(step)
        return self.open(where, f"Undone. {step.description}.")

    def select(self, request: SelectRequest) -> View:
        passage = self._scan.passage(request.post)
        span = passage and SearchedText(passage.text).whole_words(request.start, request.end)
        if not passage or not span:
            raise StaleRequest
        return self.open(OpenRequest("names", self._names.select(Use(passage, span), request.item)))

    def find(self, request: FindRequest) -> View:
        """Open the row with this title, or else the next one that has it as a part. Asking again goes on."""
        shown, wanted = self._list(request.list, request.item), key_of(request.words)
        ids = shown.ids()
        start = ids.index(request.item) + 1 if request.item else 0
        titles = {each: key_of(shown.row(each).title) for each in (*ids[start:], *ids[:start])}
        found = [each for each, title in titles.items() if wanted and wanted in title]
        if not found:
            raise PulsemapError(f"“{request.words}” is not in this list.")
        item = next((each for each in found if titles[each] == wanted and each != request.item), found[0])
        return self.open(OpenRequest(request.list, item))

    def search(self, request: SearchRequest) -> list[Candidate]:
        return self._finder.search(request.query, request.lang)

    def draw(self) -> View:
        self._follower.wait_for_dots()  # or the sample would be of the map before the last decisions
        self._sample.draw(self._sample_size)
        self._history.clear()
        return self.open(OpenRequest("sample"))

    def publish(self) -> View:
        statement = self._sample.statement(has_map_changed=False)
        if not statement or not self._is_map_folder:
            raise StaleRequest
        self._follower.wait()
        setting = {"precision": f"{statement} Later changes to the map were not measured."}
        update_site([self._config.geopulses], self._config.site, None, setting, lambda _failure: None)
        return self.open(OpenRequest("sample"), "The site's About tab now states this.")

    def _list(self, name: str, item: str | None) -> ReviewList:
        lists: dict[str, ReviewList] = {**self._main_lists, **self._waiting_lists}
        if name not in lists or (item is not None and item not in lists[name].ids()):
            raise StaleRequest
        return lists[name]

    def _follow(self, step: SavedDecision) -> None:
        if step.first_bot:
            self._follower.request(step.first_bot)

    def _rank(self) -> None:
        self._names.rank()
        if advice := self._advice.message():
            self._download_notice = (
                f"{advice} Do that first and run your map again, so that less is left to decide."
            )

    def _reading_progress(self) -> str:
        read, total = self._scan.read_count, self._scan.total
        if read == total:
            return f"{total:,} passages."
        return (
            f"{'So far, the' if self._is_reading else 'The'} counts are from {read:,} of {total:,} passages."
        )

    def _precision(self) -> Precision:
        if not self._sample.ids():
            advice = (
                f"Judge {self._sample_size} dots drawn at random, and pulsemap states the share that is right. "
                "Make your corrections first, because the figure describes the map as it is when you draw."
            )
            return Precision(None, advice, {"draw": "Draw a sample"})
        statement = self._sample.statement(has_map_changed=self._sample.has_map_changed())
        offers = {"draw": "Replace it with a new sample"}
        if self._is_map_folder:
            return Precision(statement, "", {"publish": "State this on the site", **offers})
        return Precision(
            statement, "To state this on the site, put it in `precision` under `mapapp`.", offers
        )


def _unmatched_notice(decisions: list[Decision]) -> str:
    lost = list(map(str, decisions))
    if not lost:
        return ""
    listed = "; ".join(lost[:_SHOWN_UNMATCHED]) + "; and others" * (len(lost) > _SHOWN_UNMATCHED)
    return (
        f"No passage matches {counted(len(lost), 'earlier decision')} any more: {listed}. "
        "Decide again, or edit your corrections file."
    )
