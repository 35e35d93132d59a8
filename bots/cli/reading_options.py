"""The options that say how web archives, mementos and feeds are read, for every command that takes INPUT."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from bots.cli.options import read_with
from shared.web.selection import PERIOD_LENGTHS, read_span
from shared.web.urls import check_web_url

Reading = dict[str, Any]  # those that were given, by their names in `Options` and in config.yaml


_OPTIONS: dict[str, dict[str, Any]] = {
    "urls": {
        "metavar": "PATTERN",
        "multiple": True,
        "help": "Only captures whose address starts so; * stands for anything. May be repeated.",
    },
    "captured": {
        "metavar": "DATES",
        "callback": read_with(read_span),
        "help": "Only captures made then: 2016, 2016-02..2017 or ..2016-02-05.",
    },
    "one_per": {
        "type": click.Choice(list(PERIOD_LENGTHS), case_sensitive=False),
        "help": "Only a TimeMap's first capture in each.",
    },
    "all_pages": {"is_flag": True, "help": "Also read front pages and other web pages that are no article."},
    "full_text": {"is_flag": True, "help": "Read the article that each entry of a feed links to."},
    "timegate": {
        "metavar": "URL",
        "callback": read_with(check_web_url),
        "help": "The web archive to ask for listed addresses and dead links.",
    },
    "allow": {
        "metavar": "HOST[:PORT]",
        "multiple": True,
        "help": "A private or local host that links may lead to. May be repeated.",
    },
    "delay": {
        "metavar": "SECONDS",
        "type": click.FloatRange(0, 3600),
        "help": "The pause between requests to one host.  [default: 1]",
    },
    "cache": {
        "metavar": "DIR",
        "type": click.Path(file_okay=False, path_type=Path),
        "help": "Where to keep what was fetched.",
    },
    "offline": {"is_flag": True, "help": "Fetch nothing: read the web from the cache alone."},
}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them together, as `reading`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in _OPTIONS}
        given = {
            name: value for name, value in values.items() if value is not False and value not in (None, ())
        }
        command(reading=given, **arguments)

    for name, settings in reversed(_OPTIONS.items()):
        click.option(f"--{name.replace('_', '-')}", **settings)(gathered)
    return gathered
