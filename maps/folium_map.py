"""Geopulses on an ordinary `folium.Map`, for notebooks and for users' own layers."""

import html
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import folium
import msgspec
from branca.element import Element
from folium.plugins import HeatMap

from pulsemap.maps.input.problems import BuildProblems
from pulsemap.maps.input.rows import FeatureRow, day_number, read_rows
from pulsemap.maps.input.snippets import flag_quotable
from pulsemap.maps.input.sources import FeatureReader
from pulsemap.maps.input.withheld_text import limit_text
from pulsemap.maps.site_data.places import STEPS_PER_DEGREE, PlaceTable
from pulsemap.shared.config.mapapp import SiteOptions
from pulsemap.shared.runtime.errors import PulsemapError, ReportFailure, SetupError

MAX_DOTS = 200_000  # the page holds every text, so a larger one would stall the browser
_STATIC = files("pulsemap.maps") / "static"
# The search and the cards are the site's own.
_SCRIPTS = (
    "js/data/words.js",
    "js/data/query.js",
    "js/ui/dom.js",
    "js/ui/marked-text.js",
    "folium/search-layer.js",
)
_CLOSEST_FIRST_ZOOM = 10


class _Dot(NamedTuple):
    lat: float
    lon: float
    is_area: bool  # a region or a country, which adds nothing to the density


def folium_map(
    path: Path, options: SiteOptions, report: ReportFailure, map_options: Mapping[str, Any]
) -> folium.Map:
    rows, dots, attributions = _read(path, options, report)
    result = folium.Map(**map_options)
    counts = Counter(place for row in rows for place in row.places)
    # On a logarithmic scale, so that a capital does not drown its villages.
    weights = [
        [*dots[place][:2], math.log1p(count)] for place, count in counts.items() if not dots[place].is_area
    ]
    density = HeatMap(weights, name="Density", radius=16, blur=14, min_opacity=0.3).add_to(result)
    markers = folium.FeatureGroup("Places").add_to(result)
    data = {
        "dots": dots,
        "passages": [
            _passage(row) for row in sorted(rows, key=lambda row: day_number(row.card.date) or math.inf)
        ],
        "searchedField": "citation" if options.text == "citations" else "content",
        "attributions": list(map(html.escape, attributions)),  # Leaflet takes them as HTML
    }
    _SearchLayer(density, markers, data).add_to(result)
    if dots and map_options.get("location") is None:
        lats, lons, _ = zip(*dots, strict=True)
        bounds = [(min(lats), min(lons)), (max(lats), max(lons))]
        result.fit_bounds(bounds, padding=(20, 20), max_zoom=_CLOSEST_FIRST_ZOOM)
    return result


def _read(
    path: Path, options: SiteOptions, report: ReportFailure
) -> tuple[list[FeatureRow], list[_Dot], Sequence[str]]:
    has_snippets = options.text == "snippets"
    sources = FeatureReader(
        [path], partial(flag_quotable, snippet_length=options.snippet_length) if has_snippets else None
    )
    features = list(islice(sources, MAX_DOTS + 1))
    if sources.unreadable:
        raise PulsemapError(f"cannot read {path}: {sources.unreadable[0]}")
    if len(features) > MAX_DOTS:
        raise SetupError(
            f"{path} has over {MAX_DOTS:,} dots, too many for a folium map. Open its site instead."
        )
    places, problems = PlaceTable(), BuildProblems()
    rows = [row for row in read_rows(features, places, problems) if row.places]
    problems.report([path], report)
    if options.text != "full":
        for row in rows:
            limit_text(row, options)
    dots = [
        _Dot(round(north / STEPS_PER_DEGREE - 90, 5), round(east / STEPS_PER_DEGREE - 180, 5), scale != 0)
        for east, north, scale in places.added_since(0)
    ]
    return rows, dots, sources.attributions


def _passage(row: FeatureRow) -> dict[str, object]:
    names = ("content", "entities", "places", "date", "post", "citation", "source", "warning")
    return {name: value for name in names if (value := getattr(row.card, name)) is not None}


class _SearchLayer(folium.MacroElement):
    """Fills the group of markers, and adds the search box that filters them and the density."""

    def __init__(self, density: Element, markers: Element, data: Mapping[str, object]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._name = "Search"
        self._layers = (density, markers)
        # Without "<", no text can end the script.
        self._data = msgspec.json.encode(data).decode().replace("<", r"\u003c")

    def render(self, **kwargs: Any) -> None:  # type: ignore[override]
        assert self._parent is not None
        code = "\n".join((_STATIC / name).read_text("utf-8") for name in _SCRIPTS)
        names = ", ".join(each.get_name() for each in (self._parent, *self._layers))
        style = (_STATIC / "folium" / "search-layer.css").read_text("utf-8")
        figure: Any = self.get_root()
        figure.header.add_child(_Verbatim(f"<style>{style}</style>"), name="pulsemap")
        figure.script.add_child(
            _Verbatim(f"(() => {{\n{code}\naddSearchLayer({names}, {self._data});\n}})();"),
            name=self.get_name(),
        )


class _Verbatim(Element):
    """folium would otherwise run whatever looks like a Jinja template in a text."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def render(self, **kwargs: Any) -> str:
        return self._text
