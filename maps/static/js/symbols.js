/* global Crowd, theme */
/* exported drawMarkers, drawRings, drawLabels, drawChosen */
"use strict";

// A spot is a place on the screen: {place, x, y, count, isArea}. Lists of spots come busiest first.

const MARKER_SPACING = 7;
const RING_SPACING = 18;
const LABEL_CANDIDATES = 400;
const PIXELS_PER_LABEL = 25000;

/** A dot for a point and a diamond for an area, unless a busier one covers it. Returns those drawn. */
function drawMarkers(pen, spots, zoom, opacity) {
  const crowded = spots.length > 1500;
  const crowd = new Crowd(MARKER_SPACING);
  const size = Math.min(0.6 + 0.1 * zoom, 1.2);
  const shown = spots.filter((spot) => crowd.admit(spot) === spot);
  const [ink, paper] = [theme("marker"), theme("paper")];
  const peak = Math.log(Math.max(spots[0]?.count ?? 0, 20));
  pen.save();
  pen.globalAlpha = opacity;
  for (const spot of [...shown].reverse()) {
    const weight = Math.log(spot.count) / peak;
    spot.radius = size * (crowded ? 1.2 + 5 * weight ** 2 : 3 + 4 * weight) + (spot.isArea ? 1.5 : 0);
    const { x, y, radius, isArea } = spot;
    pen.beginPath();
    if (isArea) {
      for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) pen.lineTo(x + dx * radius, y + dy * radius);
      pen.closePath();
    } else {
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = isArea ? [paper, ink, 1.4] : [ink, paper, 1];
    pen.fill();
    if (radius > 2) pen.stroke();
  }
  pen.restore();
  return shown;
}

/** Matches that lie close together share one ring, which grows with their sum. */
function drawRings(pen, spots) {
  const crowd = new Crowd(RING_SPACING);
  const sums = new Map();
  for (const spot of spots) {
    const centre = crowd.admit(spot);
    sums.set(centre, (sums.get(centre) ?? 0) + spot.count);
  }
  const peak = Math.log(Math.max(20, ...sums.values()));
  const smallest = sums.size > 200 ? 5 : 9;
  const colour = theme("match");
  for (const [spot, sum] of sums) {
    spot.radius = smallest + (7 * Math.log(sum)) / peak;
    circle(pen, spot, spot.radius, colour, 2);
  }
}

function drawChosen(pen, spot) {
  const radius = (spot.radius ?? 4) + 5;
  circle(pen, spot, radius, theme("paper"), 6);
  circle(pen, spot, radius, theme("chosen"), 3);
}

/** Name the busiest places, as far as there is room within the bounds of `screen`. */
function drawLabels(pen, spots, names, screen) {
  const font = theme("sans");
  const candidates = spots.filter(({ x, y }) => screen.contains([x, y])).slice(0, LABEL_CANDIDATES);
  const most = (screen.getSize().x * screen.getSize().y) / PIXELS_PER_LABEL;
  const taken = [];
  Object.assign(pen, { fillStyle: theme("ink"), strokeStyle: theme("halo"), lineWidth: 3 });
  Object.assign(pen, { lineJoin: "round", textBaseline: "middle" });
  for (const { place, x, y, radius, count, isArea } of candidates) {
    const name = names[place];
    if (!name) continue;
    pen.font = `${isArea ? "italic 400" : "600"} 12px ${font}`;
    const { width } = pen.measureText(name);
    const box = [x + radius + 4, x - radius - 4 - width]
      .map((left) => L.bounds([left, y - 9], [left + width, y + 9]))
      .filter((room) => screen.contains(room) && !taken.some((other) => other.overlaps(room)))
      // A label may cover only markers that matter much less than its own.
      .find((room) => !candidates.some((other) => other.count * 3 > count && room.contains([other.x, other.y])));
    if (!box) continue;
    taken.push(L.bounds(box.min.subtract([12, 2]), box.max.add([12, 2])));
    pen.strokeText(name, box.min.x, y);
    pen.fillText(name, box.min.x, y);
    if (taken.length >= most) break;
  }
}

function circle(pen, { x, y }, radius, strokeStyle, lineWidth) {
  Object.assign(pen, { strokeStyle, lineWidth });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}
