/* global colour, element */
/* exported drawDensity */
"use strict";

const DENSITY_CELL = 3; // pixels
const DENSITY_LEVELS = 1024;

/**
 * Shade the screen by the number of geopulses nearby, leaving out areas. The scale is logarithmic and ends
 * at the busiest spot in view, so a capital does not drown its villages at any zoom.
 */
function drawDensity(pen, size, zoom, spots) {
  const [width, height] = [Math.ceil(size.x / DENSITY_CELL), Math.ceil(size.y / DENSITY_CELL)];
  const sums = new Float32Array(width * height);
  for (const { x, y, count, isArea } of spots) {
    if (!isArea) sums[Math.floor(y / DENSITY_CELL) * width + Math.floor(x / DENSITY_CELL)] += count;
  }
  // From far out the blur is narrow, or it would swallow whole countries.
  const reach = Math.round(Math.min(7 + 2 * zoom, 18));
  const density = spreadAndTurn(spreadAndTurn(sums, width, height, reach), height, width, reach);
  const peak = Math.log1p(Math.max(highest(density), 6));
  // The more orders of magnitude are in view, the more of them stay pale.
  const contrast = Math.max(1, peak / 5);

  const shades = densityShades();
  const levels = new Uint32Array(DENSITY_LEVELS + 1).map(
    (_, level) => shades[Math.round(255 * (level / DENSITY_LEVELS) ** contrast)],
  );
  const image = new ImageData(width, height);
  shade(new Uint32Array(image.data.buffer), density, levels, DENSITY_LEVELS / peak);
  const small = element("canvas", { width, height });
  small.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(small, 0, 0, width * DENSITY_CELL, height * DENSITY_CELL);
}

function highest(values) {
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}

function shade(pixels, density, levels, scale) {
  for (let i = 0; i < density.length; i++) {
    if (density[i]) pixels[i] = levels[Math.round(scale * Math.log(1 + density[i]))];
  }
}

/** Blur along the rows and transpose: done twice, that is a round blur. */
function spreadAndTurn(grid, width, height, reach) {
  const weights = Float32Array.from({ length: reach + 1 }, (_, d) => Math.exp(-10 * (d / reach) ** 2));
  const turned = new Float32Array(grid.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const value = grid[y * width + x];
      if (!value) continue;
      const last = Math.min(width - 1, x + reach);
      for (let near = Math.max(0, x - reach); near <= last; near++) {
        turned[near * height + y] += value * weights[Math.abs(near - x)];
      }
    }
  }
  return turned;
}

/** 256 colours from thin to dense, each packed as one pixel. */
function densityShades() {
  const pen = element("canvas", { width: 256, height: 1 }).getContext("2d", { willReadFrequently: true });
  const stops = [0, 1, 2, 3, 4, 5];
  pen.fillStyle = pen.createLinearGradient(0, 0, 256, 0);
  for (const stop of stops) pen.fillStyle.addColorStop(stop / stops.at(-1), colour(`density-${stop}`));
  pen.fillRect(1, 0, 255, 1);
  return new Uint32Array(pen.getImageData(0, 0, 256, 1).data.buffer);
}
