"""The command that prints the events which documents report."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pulsemap.cli import options
from pulsemap.cli.documents import print_lines
from pulsemap.cli.input_options import Reading, read_job, reading_options
from pulsemap.cli.spark_option import spark
from pulsemap.shared.geo.point import Point

if TYPE_CHECKING:
    from pulsemap.shared.geoparser.areas import Bounds

_SHARE = click.FloatRange(0, 1, min_open=True)


@click.command(epilog=options.INPUT_HELP)
@options.inputs
@click.option("--merge", is_flag=True, help="Print a line for each event, settled from all its reports.")
@click.option("--rules", is_flag=True, help="Print association rules between the facts of the merged events.")
@click.option(
    "--support", metavar="SHARE", type=_SHARE, default=0.02, show_default=True, help="The least for a rule."
)
@click.option(
    "--confidence", metavar="SHARE", type=_SHARE, default=0.5, show_default=True, help="The least for a rule."
)
@options.kinds
@options.lang
@options.focus
@options.within
@options.corrections
@options.gazetteer
@options.jobs
@spark
@reading_options
def events(
    inputs: tuple[str, ...],
    merge: bool,
    rules: bool,
    support: float,
    confidence: float,
    kinds: Path | None,
    lang: str | None,
    focus: Point | str | None,
    within: "Bounds | None",
    corrections: Path | None,
    gazetteer: str | None,
    jobs: int | None,
    master: str | None,
    reading: Reading,
) -> None:
    """Print the event that each document reports as a line of JSON.

    A value is null where the text does not say, and the kind is null if it reports no event. Words such as
    "Monday" are resolved from the document's date.
    """
    from msgspec.json import encode

    from pulsemap.db import GazetteerAddress
    from pulsemap.jobs.association_rules import association_rules
    from pulsemap.jobs.events import EventReader
    from pulsemap.shared.events import load_kinds

    reader = EventReader(GazetteerAddress(gazetteer), focus, within, corrections, kinds=load_kinds(kinds))
    if corrections:
        reader.check()
    with read_job(inputs, lang, reading, jobs, master) as job:
        if merge or rules:
            merged = reader.merge(reader.map(reader.sourced_reports, job))
            print_lines(
                map(encode, association_rules(list(merged), support, confidence) if rules else merged)
            )
        else:
            print_lines(reader.map(reader.json_lines, job))
