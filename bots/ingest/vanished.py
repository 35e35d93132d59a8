"""Documents that are missing from their file, or whose file is gone. The operator says whether they stay."""

import logging
from collections.abc import Sequence

from bots.ingest.comparing import ANSWERS
from bots.ingest.posting import Poster
from bots.ingest.sources import SourceReader
from shared.documents.folders import is_within
from shared.errors import Failure
from shared.rounds import Round

_log = logging.getLogger(__name__)


def settle_vanished(readers: Sequence[SourceReader], poster: Poster, this_round: Round) -> None:
    """Only for the inputs that were found in this round."""
    register = poster.register
    # The longest first, since a file may be an input of its own within a folder that is one too.
    found = sorted((each for each in readers if each.was_found), key=lambda each: -len(each.argument))
    missing = {file: (name, count) for file, name, count in register.missing()}
    gone = dict(register.left_behind())
    for file, (name, count) in (missing | {file: (name, 0) for file, name in gone.items()}).items():
        reader = next((each for each in found if is_within(name, each.argument)), None)
        if reader and reader.vanished:
            register.settle(file, ANSWERS[reader.vanished])
        elif reader and count:
            lost = "1 document is" if count == 1 else f"{count:,} documents are"
            reason = (
                f"{lost} no longer found in it. That is too many, or part of it cannot be read, so nothing was taken "
                "down. Settle it with `--vanished remove` or `--vanished keep` (in a config, the key `vanished`)"
            )
            this_round.report(Failure(name, reason))
        elif reader and file in poster.newly_gone:
            _log.warning("%s is gone. Its pulses stay, until `pulsemap remove` is given that path.", name)
