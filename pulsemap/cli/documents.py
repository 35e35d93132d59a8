"""Commands that print a line of JSON for each document."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pulsemap.cli import options
from pulsemap.cli.input_options import Reading, read_job, reading_options
from pulsemap.cli.spark_option import spark
from pulsemap.shared.geo.point import Point

if TYPE_CHECKING:
    from pulsemap.shared.geoparser.areas import Bounds


@click.command(epilog=options.INPUT_HELP)
@options.inputs
@options.lang
@options.jobs
@reading_options
def read(inputs: tuple[str, ...], lang: str | None, jobs: int | None, reading: Reading) -> None:
    """Print each document as a line of JSON."""
    from msgspec.json import encode

    from pulsemap.jobs.read import public_fields

    with read_job(inputs, lang, reading, jobs) as job:
        print_lines(encode(public_fields(document)) for document in job.documents())


@click.command(epilog=options.INPUT_HELP)
@options.inputs
@options.lang
@options.focus
@options.within
@options.corrections
@options.gazetteer
@options.engine
@options.postgis
@options.tables
@options.overpass
@click.option("--explain", is_flag=True, help="Add each name's candidates, and why one won or none was kept.")
@options.jobs
@spark
@reading_options
def geoparse(
    inputs: tuple[str, ...],
    lang: str | None,
    focus: Point | str | None,
    within: "Bounds | None",
    corrections: Path | None,
    gazetteer: str | None,
    engine: str,
    postgis: str | None,
    tables: tuple[str, ...],
    overpass: str | None,
    explain: bool,
    jobs: int | None,
    master: str | None,
    reading: Reading,
) -> None:
    """Print the places of each document as a line of JSON.

    Offsets count the code points of the document's text. A record's own language and focus win over the options.
    """
    from pulsemap.bots.geoparsing.engines import log_licence_notice
    from pulsemap.db import GazetteerAddress
    from pulsemap.jobs.geoparse import DocumentParser

    if engine == "geoparsepy":
        log_licence_notice()  # before a first run builds the gazetteer
        jobs = jobs if master else jobs or 1  # each process would hold all its places in memory
    elif postgis or tables or overpass:
        raise click.UsageError("--postgis, --tables and --overpass need --engine geoparsepy.")
    if overpass and master:
        raise click.UsageError("--overpass does not go with --spark: every executor would ask the server.")
    parser = DocumentParser(
        GazetteerAddress(gazetteer),
        focus,
        within,
        corrections,
        engine=engine,
        postgis=postgis,
        tables=tables,
        overpass=overpass,
    )
    with read_job(inputs, lang, reading, jobs, master) as job:
        print_lines(parser.map(parser.explained_json_lines if explain else parser.json_lines, job))


def print_lines(lines: Iterable[bytes]) -> None:
    for line in lines:
        sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()
