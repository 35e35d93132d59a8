"""Running bots: one round of one, or of all in the order of the flow."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from threading import Event

from filelock import FileLock, Timeout

from shared.config import Bots, Config
from shared.errors import Failure, PulsemapError, SetupError
from shared.platform import Postponed
from shared.rounds import Round, Stopped

FLOW = tuple(Bots.model_fields)
_log = logging.getLogger(__name__)


@dataclass
class Outcome:
    exit_status: int = 0
    did_work: bool = False
    postponed: list[Postponed] = field(default_factory=list)


def choose_bots(config: Config, names: Sequence[str]) -> list[str]:
    """The named bots, or with no names all that are configured, in the order of the flow."""
    configured = [name for name in FLOW if getattr(config.bots, name)]
    for name in names:
        if name not in configured:
            fix = "Add it under `bots:`" if name in FLOW else f"The bots are {', '.join(FLOW)}"
            raise SetupError(f"the config has no bot {name}. {fix}.")
    if not configured:
        raise SetupError(f"the config lists no bot. Add some of {', '.join(FLOW)} under `bots:`.")
    return [name for name in configured if name in names or not names]


@contextmanager
def sole_copies(config: Config, names: Sequence[str]) -> Iterator[None]:
    """Keep any second copy of these bots off the data folder. The system frees the locks of a killed process."""
    with ExitStack() as locks:
        for name in names:
            try:
                config.data.mkdir(parents=True, exist_ok=True)
                locks.enter_context(FileLock(config.data / f".{name}.lock", timeout=0))
            except Timeout:
                raise SetupError(f"{name} is already running on {config.data}. Stop it first.") from None
            except OSError as error:
                raise SetupError(f"cannot use {config.data} as the data folder: {error.strerror}") from None
        yield


def run_once(config: Config, names: Sequence[str], stop: Event, *, redo: bool = False) -> int:
    """The exit status of the worst round."""
    statuses = [run_round(config, name, stop, redo=redo).exit_status for name in names if not stop.is_set()]
    return max(statuses, default=0)


def run_round(config: Config, name: str, stop: Event, *, redo: bool = False) -> Outcome:
    """Never raises, so that one bot's failure cannot stop another."""
    outcome = Outcome()

    def report(failure: Failure) -> None:
        _log.error("%s", failure)
        outcome.exit_status = 1

    this_round = Round(config, report, stop, redo)
    try:
        with this_round.apart():
            # Imported only now: a process that runs one bot does not load the others' libraries.
            import_module(f"bots.{name}.bot").run(getattr(config.bots, name), this_round)
    except Stopped:
        pass
    except (OSError, sqlite3.OperationalError) as error:
        this_round.setbacks.append(PulsemapError(f"cannot use the data in {config.data}: {error}"))
    except Exception:
        _log.exception("%s failed", name)
        outcome.exit_status = 1

    done = +this_round.tally
    outcome.did_work = bool(done)
    if done or not this_round.setbacks:
        _log.info(
            "%s: %s", name, ", ".join(f"{count:,} {what}" for what, count in done.items()) or "nothing new"
        )
    for setback in {str(setback): setback for setback in this_round.setbacks}.values():
        if isinstance(setback, Postponed):
            _log.info("%s: %s", name, setback)
            outcome.postponed.append(setback)
        else:
            _log.error("%s: %s", name, setback)
            outcome.exit_status = max(outcome.exit_status, setback.exit_status)
    return outcome
