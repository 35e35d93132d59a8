"""GeoJSON for the site's tests."""

import json

GENEVA = (6.1457, 46.2022)
LONDON = (-0.1257, 51.5085)
VENICE = (12.3327, 45.4371)


def feature(content, at=GENEVA, entities=(), **properties):
    return {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": list(at)},
        "properties": {"content": content, "entities": list(entities), **properties},
    }


def own_layout(features, version=1, attribution="Places from a test"):
    """The text of a geopulses.json as MapBot lays it out."""
    header = json.dumps({"version": version, "attribution": attribution, "generation": 1})
    lines = ",\n".join(map(json.dumps, features))
    return f'{{"type":"FeatureCollection","pulsemap":{header},"features":[\n{lines}\n]}}\n'


def collection(features):
    return {"type": "FeatureCollection", "features": features}
