/* global element, linkified, load, theme, unpack, unpackChanges, webLink, worldX, worldY */
/* exported addOutlines, addTilesAndCredits, canShow */
"use strict";

/** Country outlines lie under the street tiles, and show wherever those do not arrive. */
async function addOutlines(map, file) {
  const rings = readRings(await load(file));
  const Outlines = L.GridLayer.extend({ createTile: (tile) => drawOutlineTile(rings, tile) });
  new Outlines({ zIndex: 1, className: "outlines" }).addTo(map);
}

/** A page opened from disk sends no Referer, which tile servers require. */
function canShow(tiles) {
  return Boolean(tiles) && location.protocol !== "file:";
}

function addTilesAndCredits(map, { tiles, attributions }) {
  const credits = [[webLink("https://leafletjs.com", "Leaflet")], ["Natural Earth"]];
  if (canShow(tiles)) {
    // Leaflet throws on a placeholder that it does not know, and the map is good without tiles.
    const url = tiles.url.replace(/\{(?!(?:[xyzsr]|-y)\})/g, "%7B");
    L.tileLayer(url, { zIndex: 2, className: "streets" }).addTo(map);
    credits.push(linkified(tiles.attribution));
  }
  credits.push(...attributions.map((text) => linkified(text)));
  const line = element("footer", { id: "credits" }, ...credits.map((nodes) => element("span", {}, ...nodes)));
  document.body.append(line);
}

function readRings({ stepsPerDegree, ringSizes, lons, lats }) {
  const allXs = Float64Array.from(unpackChanges(lons), (steps) => worldX(steps / stepsPerDegree));
  const allYs = Float64Array.from(unpackChanges(lats), (steps) => worldY(steps / stepsPerDegree));
  let end = 0;
  return Array.from(unpack(ringSizes), (size) => {
    end += size;
    const [xs, ys] = [allXs.subarray(end - size, end), allYs.subarray(end - size, end)];
    return { xs, ys, left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
  });
}

function drawOutlineTile(rings, { x, y, z }) {
  const side = devicePixelRatio > 1 ? 512 : 320; // shown at about 256, stretched between zoom levels
  const tiles = 2 ** z;
  const land = new Path2D();
  // A ring may run past the date line, into the copy of the world on either side.
  for (const column of [x - tiles, x, x + tiles]) {
    for (const ring of rings) {
      if (ring.right * tiles < column || ring.left * tiles > column + 1) continue;
      if (ring.bottom * tiles < y || ring.top * tiles > y + 1) continue;
      traceRing(land, ring, tiles * side, column * side, y * side);
    }
  }
  const canvas = element("canvas", { width: side, height: side });
  const pen = canvas.getContext("2d");
  Object.assign(pen, { fillStyle: theme("land"), strokeStyle: theme("border"), lineJoin: "round" });
  pen.lineWidth = side / 320;
  pen.fill(land);
  pen.stroke(land);
  return canvas;
}

function traceRing(path, { xs, ys }, scale, left, top) {
  let [lastX, lastY] = [xs[0] * scale - left, ys[0] * scale - top];
  path.moveTo(lastX, lastY);
  for (let i = 1; i <= xs.length; i++) {
    const x = xs[i % xs.length] * scale - left;
    const y = ys[i % xs.length] * scale - top;
    if (Math.abs(x - lastX) + Math.abs(y - lastY) < 2) continue;
    path.lineTo((lastX = x), (lastY = y));
  }
}
