"""`pulsemap.events`."""

from collections.abc import Iterator
from typing import Literal, Unpack, overload

from pulsemap.api.messages import FailureLog
from pulsemap.api.options import FilePath, Inputs, PlaceOptions, checked, local_path, place_options, read_job
from pulsemap.jobs.events import DocumentEvent, EventReader, MergedEvent
from pulsemap.shared.config.arguments import PlaceArguments
from pulsemap.shared.events import load_kinds
from pulsemap.shared.runtime.errors import ReportFailure


@overload
def events(
    inputs: Inputs,
    *,
    merge: Literal[False] = False,
    kinds: FilePath | None = None,
    jobs: int | None = None,
    on_failure: ReportFailure | None = None,
    **options: Unpack[PlaceOptions],
) -> Iterator[DocumentEvent]: ...


@overload
def events(
    inputs: Inputs,
    *,
    merge: Literal[True],
    kinds: FilePath | None = None,
    jobs: int | None = None,
    on_failure: ReportFailure | None = None,
    **options: Unpack[PlaceOptions],
) -> Iterator[MergedEvent]: ...


@overload
def events(
    inputs: Inputs,
    *,
    merge: bool,
    kinds: FilePath | None = None,
    jobs: int | None = None,
    on_failure: ReportFailure | None = None,
    **options: Unpack[PlaceOptions],
) -> Iterator[DocumentEvent] | Iterator[MergedEvent]: ...


def events(
    inputs: Inputs,
    *,
    merge: bool = False,
    kinds: FilePath | None = None,
    jobs: int | None = None,
    on_failure: ReportFailure | None = None,
    **options: Unpack[PlaceOptions],
) -> Iterator[DocumentEvent] | Iterator[MergedEvent]:
    """Yield the event that each document reports. Documents that report none are passed over.

    Each has `.kind`, `.date`, `.place`, `.killed`, `.injured` and the other facts in docs/events.md.

    Args:
        inputs: One path or URL, or several.
        merge: Yield each event once, however many documents report it, and apply the corrections of events.
        kinds: A file with more kinds of event, and more words for the built-in ones.
        jobs, on_failure, **options: As for `geoparse_inputs`.
    """
    arguments, failures = checked(PlaceArguments, options), FailureLog(on_failure)
    reader = EventReader(*place_options(arguments), kinds=load_kinds(local_path(kinds) if kinds else None))
    reader.check()
    job = read_job(inputs, arguments, jobs, failures)
    if merge:
        return reader.merge(failures.requiring_some(reader.map(reader.sourced_reports, job)))
    return filter(None, failures.requiring_some(reader.map(reader.events, job)))
