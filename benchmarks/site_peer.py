"""The usual folium recipe, FastMarkerCluster + HeatMap + Search, with its scripts from `npm ci`."""

import json
import shutil
from importlib.resources import files
from pathlib import Path

import folium
from folium.plugins import FastMarkerCluster, HeatMap, Search

_PACKAGES = Path(__file__).parent.parent / "node_modules"
_LEAFLET = Path(str(files("xstatic.pkg.leaflet"))) / "data"
_MARKER = """function (row) {
    return L.marker([row[0], row[1]], {text: row[2]}).bindPopup(() => document.createTextNode(row[2]));
}"""
_DRAWN = "<script>addEventListener('DOMContentLoaded', () => performance.mark('drawn'))</script>"


def build_peer(source: Path, site: Path) -> None:
    if not _PACKAGES.is_dir():
        raise SystemExit("The peer needs its scripts: run `npm ci`.")
    site.mkdir(parents=True, exist_ok=True)
    features = json.loads(source.read_bytes())["features"]
    rows = [[*each["geometry"]["coordinates"][::-1], each["properties"]["content"]] for each in features]
    page = folium.Map(tiles=None, max_zoom=18, maxZoom=18)
    page.glyphicons_css = ""
    cluster = FastMarkerCluster(rows, callback=_MARKER).add_to(page)
    heat = HeatMap([row[:2] for row in rows]).add_to(page)
    search = Search(cluster, search_label="text").add_to(page)
    page.fit_bounds(cluster.get_bounds())
    clustering, searching = _PACKAGES / "leaflet.markercluster/dist", _PACKAGES / "leaflet-search/dist"
    for part, script, style in [
        (page, _LEAFLET / "leaflet.js", _LEAFLET / "leaflet.css"),
        (cluster, clustering / "leaflet.markercluster.js", clustering / "MarkerCluster.Default.css"),
        (heat, _PACKAGES / "leaflet.heat/dist/leaflet-heat.js", None),
        (search, searching / "leaflet-search.min.js", searching / "leaflet-search.min.css"),
    ]:
        part.default_js, part.default_css = (_copied(path, site) for path in (script, style))
    (site / "index.html").write_text(page.get_root().render().replace("</head>", f"{_DRAWN}</head>", 1))


def _copied(path: Path | None, site: Path) -> list[tuple[str, str]]:
    return [(path.name, Path(shutil.copy(path, site)).name)] if path else []
