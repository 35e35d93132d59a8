/* exported worldX, worldY, boundsAround, Crowd */
"use strict";

// Web Mercator, with the world as a square of side 1.
function worldX(lon) {
  return lon / 360 + 0.5;
}

function worldY(lat) {
  return L.CRS.EPSG3857.latLngToPoint(L.latLng(lat, 0), 0).y / 256;
}

/** The narrowest bounds around some places. They cross the date line if that is the shorter way. */
function boundsAround(places, numbers) {
  const lons = Float64Array.from(numbers, (place) => places.lons[place]).sort();
  const lats = Float64Array.from(numbers, (place) => places.lats[place]).sort();
  let [west, east] = [lons[0], lons.at(-1)];
  for (let i = 1; i < lons.length; i++) {
    if (lons[i - 1] + 360 - lons[i] < east - west) [west, east] = [lons[i], lons[i - 1] + 360];
  }
  // Data from all round the globe looks best on the map that people know.
  if (east - west > 240) [west, east] = [lons[0], lons.at(-1)];
  const turn = west + east > 360 ? -360 : 0;
  return L.latLngBounds([lats[0], west + turn], [lats.at(-1), east + turn]);
}

/** Keeps things on the screen at least `spacing` pixels apart. */
class Crowd {
  constructor(spacing) {
    this.spacing = spacing;
    this.cells = new Map();
  }

  /** Admit `spot`, or else return the earlier spot that stands in its way. */
  admit(spot) {
    const rowLength = 4096;
    const cell = Math.floor(spot.y / this.spacing) * rowLength + Math.floor(spot.x / this.spacing);
    for (const row of [cell, cell - rowLength, cell + rowLength]) {
      for (let near = row - 1; near <= row + 1; near++) {
        const other = this.cells.get(near)?.find(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < this.spacing);
        if (other) return other;
      }
    }
    this.cells.set(cell, [...(this.cells.get(cell) ?? []), spot]);
    return spot;
  }
}
