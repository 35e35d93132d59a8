"""The operator's review of which spelling went to which place."""

import csv
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from pulsemap.cli import options
from pulsemap.cli.input_options import Reading, read_job, reading_options
from pulsemap.shared.geo.point import Point
from pulsemap.shared.text.spreadsheet_cells import write_cell

if TYPE_CHECKING:
    from pulsemap.shared.geoparser import Geoparser, Mention
    from pulsemap.shared.geoparser.areas import Bounds
    from pulsemap.shared.geoparser.diagnostics.missing import TextMisses

_COLUMNS = ("count", "spelling", "place", "country", "scale", "lon", "lat", "score", "example")
_MISSING_COLUMNS = ("count", "spelling", "why", "likeliest", "example")
_FOR_INPUTS = ("lang", "focus", "within", "corrections", "gazetteer", "jobs")
_FOR_A_CONFIG = ("account", "config_file")


@click.command(epilog=options.INPUT_HELP)
@click.argument("inputs", metavar="[INPUT...]", nargs=-1)
@options.config
@click.option("--account", metavar="ACCOUNT", help="Only this one of the accounts that the config follows.")
@click.option("--missing", is_flag=True, help="List the names that read like places but were not placed.")
@options.lang
@options.focus
@options.within
@options.corrections
@options.gazetteer
@options.jobs
@reading_options
def places(
    inputs: tuple[str, ...],
    config_file: Path,
    account: str | None,
    missing: bool,
    lang: str | None,
    focus: Point | str | None,
    within: "Bounds | None",
    corrections: Path | None,
    gazetteer: str | None,
    jobs: int | None,
    reading: Reading,
) -> None:
    """List each spelling with the place chosen, its count and an example.

    Reads the INPUTs, the folder of a map, or else the pulses of the accounts that the config follows. The table is
    tab-separated, the most frequent first. Put what is wrong in a corrections file.
    """
    from pulsemap.db import GazetteerAddress
    from pulsemap.jobs.followed_pulses import misses_of_followed_pulses, places_of_followed_pulses
    from pulsemap.jobs.geoparse import DocumentParser
    from pulsemap.shared.config.map_folder import map_folder_at

    if len(inputs) == 1 and (folder := map_folder_at(Path(inputs[0]))):
        inputs, config_file = (), folder
    if inputs:
        _refuse(_FOR_A_CONFIG, "reviews the config's accounts, so give no INPUT with it")
        parser = DocumentParser(GazetteerAddress(gazetteer), focus, within, corrections)
        with read_job(inputs, lang, reading, jobs) as job:
            _print_table(
                _missing_rows(parser.geoparser, parser.map(parser.misses, job))
                if missing
                else _placed_rows(
                    (each.text, found) for each, found in parser.map(parser.texts_and_places, job)
                )
            )
    else:
        _refuse((*_FOR_INPUTS, *reading), "needs an INPUT. The config's accounts are read as the config says")
        _print_table(
            _missing_rows(*misses_of_followed_pulses(config_file, account))
            if missing
            else _placed_rows(places_of_followed_pulses(config_file, account))
        )


def _placed_rows(texts: Iterable[tuple[str, list["Mention"]]]) -> Iterator[tuple[object, ...]]:
    from pulsemap.shared.geoparser.diagnostics.review import count_spellings

    usages = count_spellings(texts)
    yield _COLUMNS
    for usage in usages:
        found = usage.mention
        place = (found.name, found.country, found.scale, found.lon, found.lat)
        yield usage.count, usage.spelling, *place, found.score, usage.example


def _missing_rows(geoparser: "Geoparser", texts: Iterable["TextMisses"]) -> Iterator[tuple[object, ...]]:
    from pulsemap.shared.geoparser.diagnostics.missing import count_missing

    names = count_missing(texts)
    yield _MISSING_COLUMNS
    for each in names:
        name, example, likeliest_id = each.best
        likeliest = geoparser.describe(name.spelling, likeliest_id) if name.is_known else None
        yield each.count, name.spelling, "doubtful" if name.is_known else "unknown", likeliest or "", example


def _print_table(rows: Iterable[tuple[object, ...]]) -> None:
    table = csv.writer(sys.stdout, dialect="excel-tab", lineterminator="\n")
    for row in rows:
        table.writerow(write_cell(cell) if isinstance(cell, str) else cell for cell in row)


def _refuse(names: tuple[str, ...], reason: str) -> None:
    context = click.get_current_context()
    for parameter in context.command.params:
        if (
            parameter.name in names
            and context.get_parameter_source(parameter.name) is ParameterSource.COMMANDLINE
        ):
            raise click.UsageError(f"{parameter.opts[0]} {reason}.")
