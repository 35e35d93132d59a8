"""index.html: folium's map, with our markup, styles and scripts around it."""

import html
from importlib.resources import files
from string import Template

import folium

from maps.folder import FILES_FOLDER, GENERATOR_TAG, SiteFolder

_STATIC = files("maps") / "static"
_LEAFLET = files("xstatic.pkg.leaflet") / "data"


def render_page(title: str, catalog: str, folder: SiteFolder) -> str:
    """Write the page's scripts and styles, and return its HTML."""

    def link(kind: str, suffix: str, content: bytes) -> str:
        return f"{FILES_FOLDER}/{folder.add(kind, suffix, content)}"

    shell = _folium_shell(
        script=link("leaflet", "js", (_LEAFLET / "leaflet.js").read_bytes()),
        style=link("leaflet", "css", (_LEAFLET / "leaflet.css").read_bytes()),
    )
    values = {
        "generator": GENERATOR_TAG,
        "title": html.escape(title),
        "style": link("app", "css", (_STATIC / "app.css").read_bytes()),
        "script": link("app", "js", _joined_scripts()),
        "catalog": f"{FILES_FOLDER}/{catalog}",
    }
    # Only after folium is done: it would run whatever looks like a template in the title.
    head, body = (
        Template((_STATIC / name).read_text(encoding="utf-8")).substitute(values)
        for name in ("head.html", "body.html")
    )
    shell = shell.replace("<html>", '<html lang="en">', 1)
    return shell.replace("</head>", f"{head}</head>", 1).replace("<body>", f"<body>\n{body}", 1)


def _folium_shell(script: str, style: str) -> str:
    shell = folium.Map(
        tiles=None,
        position="absolute",
        font_size="14px",
        zoom_control="bottomright",
        attribution_control=False,
        world_copy_jump=True,
        zoom_snap=0.25,
    )
    shell._id = "pulsemap"  # instead of a random one: app.js knows the map as `map_pulsemap`
    shell.default_js = [("leaflet", script)]
    shell.default_css = [("leaflet_css", style)]
    shell.glyphicons_css = ""
    return shell.get_root().render()


def _joined_scripts() -> bytes:
    """Browsers refuse modules from disk. No script uses another while loading, so any order does."""
    scripts = sorted((_STATIC / "js").iterdir(), key=lambda script: script.name)
    return b"\n".join(script.read_bytes() for script in scripts if script.name.endswith(".js"))
