"""Commands that build or serve a site, with no bot behind it."""

import signal
from contextlib import suppress
from pathlib import Path

import click

from bots.cli import options

LOOPBACK = "127.0.0.1"


@click.command()
@click.argument("sources", metavar="GEOJSON...", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.out
@options.title
def site(sources: tuple[Path, ...], out: Path, title: str) -> None:
    """Build the site from GeoJSON files of geopulses: DIR/index.html."""
    from maps import SiteOptions, build_site

    failures = options.Failures()
    count = build_site(sources, out, SiteOptions(title=title), failures)
    click.echo(f"{count:,} on the map: {out / 'index.html'}", err=True)
    failures.exit()


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@options.config
@click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 lets other machines in.")
@options.port
def serve(folder: Path | None, config_file: Path, host: str, port: int) -> None:
    """Serve the site, and nothing beside it.

    DIR is the --out of `map` or `site`. Without it, the config's site is served.
    """
    if folder is None:
        from shared.config import load_config

        folder = load_config(config_file).site
    elif (folder / "site" / "index.html").exists():
        folder /= "site"
    serve_until_stopped(folder, host, port)


def serve_until_stopped(folder: Path, host: str, port: int) -> None:
    from maps.serving import serve_site

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve_site(
            folder, host, port, lambda url: click.echo(f"The map is at {url} (Ctrl-C stops)", err=True)
        )
