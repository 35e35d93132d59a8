"""Make outlines.json from world-atlas 2.0.2 (Natural Earth 4.1.0, 1:50m).

npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
python -m maps.basemap.make_outlines package/countries-50m.json
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from maps.packing import pack, pack_changes

STEPS_PER_DEGREE = 200
CREDIT = "Made with Natural Earth, public domain. Converted from world-atlas, © Michael Bostock, ISC licence."


def country_rings(topology: dict[str, Any]) -> Iterator[NDArray[np.float64]]:
    """Each ring of each country as longitudes and latitudes, with no jump at the date line."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    for country in topology["objects"]["countries"]["geometries"]:
        polygons = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
        for arc_numbers in (ring for polygon in polygons for ring in polygon):
            ring = np.concatenate([arcs[n][1:] if n >= 0 else arcs[~n][-2::-1] for n in arc_numbers])
            ring[:, 0] = np.unwrap(ring[:, 0], period=360)
            if np.ptp(ring[:, 0]) > 300:  # Antarctica circles the pole: close it along the bottom edge
                ring = np.vstack([ring, [ring[-1, 0], -90], [ring[0, 0], -90]])
            yield ring


def main(topology_path: str) -> None:
    rings = list(country_rings(msgspec.json.decode(Path(topology_path).read_bytes())))
    steps = np.rint(np.concatenate(rings) * STEPS_PER_DEGREE)
    outlines = {
        "credit": CREDIT,
        "stepsPerDegree": STEPS_PER_DEGREE,
        "ringSizes": pack([len(ring) for ring in rings]),
        "lons": pack_changes(steps[:, 0]),
        "lats": pack_changes(steps[:, 1]),
    }
    Path(__file__).with_name("outlines.json").write_bytes(msgspec.json.encode(outlines))


if __name__ == "__main__":
    main(sys.argv[1])
