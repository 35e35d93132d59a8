"""What a bot is handed for one round of work."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from threading import Event

from shared.config import Config
from shared.errors import PulsemapError, ReportFailure
from shared.platform import Platform, connect

Connect = Callable[[Config, str], AbstractContextManager[Platform]]


class Stopped(Exception):
    """The process was asked to end. The bot takes up its work again at the next start."""


@dataclass(frozen=True)
class Round:
    config: Config
    report: ReportFailure  # for input that could not be read
    stop: Event = field(default_factory=Event)
    connect: Connect = connect
    recheck_all: bool = False  # look for changes to all old posts at once, and not in rotation
    tally: Counter[str] = field(default_factory=Counter)  # what was done and skipped, by reason
    backlog: list[str] = field(default_factory=list)  # what had to be left for later, in words
    setbacks: list[PulsemapError] = field(default_factory=list)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """A part of the work, such as one account, whose failure must not hold up the other parts."""
        try:
            yield
        except PulsemapError as error:
            self.setbacks.append(error)

    def check_stop(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def pause(self, seconds: float) -> None:
        self.stop.wait(seconds)
        self.check_stop()
