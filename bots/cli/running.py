"""Commands that run the bots."""

import sys
from functools import partial
from pathlib import Path

import click

from bots.cli import options
from bots.cli.reading_options import Reading, reading_options
from bots.cli.sites import LOOPBACK, serve_until_stopped
from shared.geo import Point
from shared.geoparser.areas import Bounds
from shared.logs import set_up_logging

_ACCOUNT = "archive"


@click.command("map", epilog=options.INPUT_HELP)
@options.inputs
@options.out
@options.lang
@options.focus
@options.within
@options.corrections
@click.option(
    "--as",
    "form",
    type=click.Choice(["passages", "articles", "events"], case_sensitive=False),
    default="passages",
    show_default=True,
    help="Map the whole text in pieces, one short pulse for each document, or one for each event.",
)
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(["adverts", "tables", "recurring"], case_sensitive=False),
    help="Also map these parts of a newspaper. May be repeated.",
)
@options.link
@options.kinds
@options.title
@options.gazetteer
@click.option("--serve", is_flag=True, help="Then serve the map on this machine.")
@options.port
@reading_options
def map_inputs(
    inputs: tuple[str, ...],
    out: Path,
    lang: str | None,
    focus: Point | str | None,
    within: Bounds | None,
    corrections: Path | None,
    form: str,
    include: tuple[str, ...],
    link: str | None,
    kinds: Path | None,
    title: str,
    gazetteer: str | None,
    serve: bool,
    port: int,
    reading: Reading,
) -> None:
    """Make a map of your files, with no server or config.

    Writes DIR/geopulses.json and DIR/site/index.html. A second run adds only what is new, and redoes what
    changed options affect.
    """
    from bots.cli.stopping import until_signal
    from bots.locks import sole_copies
    from bots.overlap import run_overlapping
    from db.place_finder import PlaceFinder
    from db.store.opening import address_to_keep
    from shared.config import MAP_CONFIG, Config, write_config
    from shared.files import replacing
    from shared.geoparser.focus import resolve_focus

    if not all(map(str.strip, inputs)):
        raise click.UsageError("An INPUT is empty.")
    hints = {"account": _ACCOUNT, "lang": lang, "focus": focus}
    posting = {"as": form, "include": include, "link": link, "kinds": kinds}
    bots = {
        "ingest": {"sources": [{**hints, **reading, **posting, "input": inputs}]},
        "geoparsing": {"follow": [{**hints, "within": within, "corrections": corrections}]},
        "mapbot": {},
        "mapapp": {"title": title},
    }
    config = Config.model_validate({"data": out, "gazetteer": gazetteer or None, "bots": bots})
    # A wrong focus or gazetteer is better known now than after a long archive has been read.
    resolve_focus(PlaceFinder(config.gazetteer, focus, within, corrections).geoparser, focus)
    with sole_copies(config.data, list(bots)):
        # For the commands that take this folder as their --config.
        with replacing(config.data / MAP_CONFIG) as file:
            file.write(
                write_config(config.model_copy(update={"gazetteer": address_to_keep(config.gazetteer)}))
            )
        status = until_signal(partial(run_overlapping, config, list(bots)))
    if status < 2 and (config.site / "index.html").exists():
        click.echo(f"The map is in {out / 'site' / 'index.html'}", err=True)
        if serve:
            serve_until_stopped(config.site, LOOPBACK, port)
    sys.exit(status)


@click.command()
@options.bots
@click.option("--once", is_flag=True, help="Run each bot once, in the order of the flow, and end.")
@click.option("--dry-run", is_flag=True, help="Show what one run would post, and change nothing.")
@options.config
def run(names: tuple[str, ...], once: bool, dry_run: bool, config_file: Path) -> None:
    """Run the configured bots on their schedules.

    BOT is crawl, ingest, curator, geoparsing, mapbot, mapapp or query. Without one, all that the config lists
    are run.
    """
    from bots.cli.stopping import until_signal
    from bots.locks import sole_copies
    from bots.overlap import run_overlapping
    from bots.pipeline import choose_bots
    from shared.config import load_config

    config = load_config(config_file)
    chosen = choose_bots(config, names)
    if dry_run:
        from bots.rehearsal import rehearse

        sys.exit(until_signal(partial(rehearse, config, chosen, click.echo)))
    with sole_copies(config.data, chosen):
        if once:
            sys.exit(until_signal(partial(run_overlapping, config, chosen)))
        from bots.scheduler import run_on_schedule

        set_up_logging(with_times=True)
        sys.exit(until_signal(partial(run_on_schedule, config, chosen), is_endless=True))
