"""What the operator asks of the readers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    lang: str | None = None  # of the documents that do not give their own. Without it, theirs is detected
