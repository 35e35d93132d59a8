/* global load, unpack, worldX, worldY */
/* exported Places */
"use strict";

/** The table of places. A place is a number, and each array here is a column. */
class Places {
  constructor(table) {
    this.table = table;
    this.lons = Float64Array.from(unpack(table.east), (steps) => steps / table.stepsPerDegree - 180);
    this.lats = Float64Array.from(unpack(table.north), (steps) => steps / table.stepsPerDegree - 90);
    this.xs = this.lons.map(worldX);
    this.ys = this.lats.map(worldY);
    this.scales = Array.from(unpack(table.scales), (scale) => table.scaleNames[scale]);
    this.counts = unpack(table.counts);
    this.names = [];
  }

  async loadNames() {
    this.names = await load(this.table.names);
  }

  isArea(place) {
    return this.scales[place] !== "point";
  }

  name(place) {
    return this.names[place] || `${this.lats[place].toFixed(4)}, ${this.lons[place].toFixed(4)}`;
  }

  /** The places that have any geopulse in `counts`, busiest first. */
  ranked(counts) {
    return [...counts.keys()].filter((place) => counts[place]).sort((a, b) => counts[b] - counts[a]);
  }
}
