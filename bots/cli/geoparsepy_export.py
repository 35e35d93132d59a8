"""The command that writes geoparsepy's tables."""

from typing import TYPE_CHECKING

import click

from bots.cli import options

if TYPE_CHECKING:
    from shared.geoparser.areas import Bounds


@click.command("export-geoparsepy")
@options.postgis
@click.option(
    "--name", default="pulsemap", show_default=True, help="What the names of the tables start with."
)
@options.within
@options.gazetteer
def export_geoparsepy(postgis: str | None, name: str, within: "Bounds | None", gazetteer: str | None) -> None:
    """Write the gazetteer's places as PostGIS tables for `--engine geoparsepy`.

    The tables of an earlier export of the same name are replaced, wholly or not at all.
    """
    from db import open_geoparser
    from db.extras import needing_extra
    from db.geoparsepy_engine import tell_licence
    from db.inventory import all_places

    tell_licence()
    with needing_extra("geoparsepy", "The export"):
        from db.geoparsepy_engine.export import export
        from db.geoparsepy_engine.tables import choose_database, describe

    database = choose_database(postgis, gazetteer)
    geoparser = open_geoparser(gazetteer)
    area = geoparser.area(within) if within else None
    places = (each for each in all_places(gazetteer) if area is None or area.holds(each.record.place))
    count = export(places, geoparser.attribution, database, name.lower())
    click.echo(f"Wrote {count:,} places to the tables {name.lower()}_* of {describe(database)}.", err=True)
