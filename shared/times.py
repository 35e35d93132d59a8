"""The one spelling of a moment, chosen so that text order is time order."""

from datetime import UTC, datetime


def write_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
