"""What `sample`, `report` and `synthesize` have in common: reading a collection, and where the result goes."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bots.cli import options
from bots.cli.reading_options import Reading, reading_options
from shared.errors import Failure, PulsemapError, SetupError

if TYPE_CHECKING:
    from bots.curator.collection import Collection
    from bots.curator.items import Item
    from shared.documents import Document, Options

_FILE = click.Path(dir_okay=False, path_type=Path)

out_file = click.option("--out", metavar="FILE", type=_FILE, help="Write this file, and not standard output.")
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="The same seed gives the same result.",
)
size = click.option(
    "--size", "-k", metavar="N", type=click.IntRange(1), help="How many documents to choose.  [default: 28]"
)
_errors = click.option(
    "--errors",
    metavar="FILE",
    type=_FILE,
    default="pulsemap-errors.tsv",
    show_default=True,
    help="Where to list what could not be fetched.",
)


class NoDocumentsError(PulsemapError):
    def __init__(self) -> None:
        super().__init__("the input gave no documents")


@dataclass
class Job:
    inputs: tuple[str, ...]
    options: "Options"
    jobs: int | None
    errors: Path
    out: Path | None
    failures: list[Failure] = field(default_factory=list)

    def report(self, failure: Failure) -> None:
        from shared.web.urls import hide_secrets

        self.failures.append(failure)
        click.echo(hide_secrets(str(failure)), err=True)

    def read(self, inputs: tuple[str, ...] = (), **changes: Any) -> Iterator[tuple["Item", "Document"]]:
        """Unless `inputs` are named, there must be a document. `changes` are to the options."""
        from bots.curator.items import read_items
        from shared.documents.listed_files import FILE

        asked = replace(self.options, **changes)
        own_files = filter(None, [self.errors, self.out])
        checked: set[str | None] = {None}
        item = None
        for item, document in read_items(inputs or self.inputs, self.report, asked, self.jobs, own_files):
            if (file := item.columns.get(FILE)) not in checked:  # a list may point into it
                checked.add(file)
                require_no_input(self.out, [str(file)])
            yield item, document
        if not (item or inputs):  # an empty report must not replace a good one
            raise NoDocumentsError

    @contextmanager
    def collection(self) -> Iterator["Collection"]:
        from bots.curator.collection import Collection

        with Collection(self.jobs) as collection:
            collection.add(self.read())
            yield collection


def collection_command(command: Callable[..., bytes | None]) -> Callable[..., None]:
    """The command gets a `job` for its inputs and their options, and returns what is to be printed."""

    @wraps(command)
    def run(
        inputs: tuple[str, ...],
        lang: str | None,
        jobs: int | None,
        reading: Reading,
        errors: Path,
        **rest: Any,
    ) -> None:
        from shared.documents import Options

        out: Path | None = rest.get("out")
        require_no_input(out, inputs)
        job = Job(inputs, Options(lang, asks_again=True, **reading), jobs, errors, out)
        try:
            result = command(job, **rest)
            if result is not None:
                deliver(result, out)
        except (BrokenPipeError, SetupError):
            raise
        except PulsemapError:
            _note_errors(job)
            raise
        except OSError as error:
            raise SetupError(f"cannot write {error.filename or 'the result'}: {error.strerror}") from None
        _note_errors(job)
        sys.exit(1 if job.failures else 0)

    return options.inputs(options.lang(_errors(options.jobs(reading_options(run)))))


def require_no_input(out: Path | None, inputs: Iterable[str]) -> None:
    if out and out.resolve() in {Path(each).resolve() for each in inputs}:
        raise SetupError(f"{out} is an input. Name another place with --out.")


def deliver(result: bytes, out: Path | None) -> None:
    from shared.files import replacing

    if out is None:
        sys.stdout.buffer.write(result)
        sys.stdout.buffer.flush()
        return
    try:
        if out.exists() and not out.is_file():  # such as /dev/null, which must not be replaced
            out.write_bytes(result)
        else:
            with replacing(out) as file:
                file.write(result)
    except OSError as error:
        raise SetupError(f"cannot write {out}: {error.strerror}") from None


def as_json(value: object) -> bytes:
    from msgspec import json

    return json.format(json.encode(value)) + b"\n"


def _note_errors(job: Job) -> None:
    from bots.curator.errors_file import note_errors

    path = job.errors
    if not job.failures and not path.exists():
        return
    try:
        if count := note_errors(path, job.inputs, job.failures):
            click.echo(
                f"{path} lists the {count:,} that could not be had. Run this again to fetch only those.",
                err=True,
            )
    except OSError as error:
        click.echo(f"Cannot write {path} ({error.strerror}). Name another with --errors.", err=True)
