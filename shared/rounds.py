"""What a bot is handed for one round of work."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

from shared.config import Config
from shared.errors import PulsemapError, ReportFailure


class Stopped(Exception):
    """The process was asked to end. The bot takes up its work again at the next start."""


@dataclass(frozen=True)
class Round:
    config: Config
    report: ReportFailure  # for input that could not be read
    stop: Event = field(default_factory=Event)
    redo: bool = False  # whether to answer old pulses again when the options or the places have changed
    tally: Counter[str] = field(default_factory=Counter)  # what was done and skipped, by reason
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
