/* global counted, drawChosen, drawDensity, drawLabels, drawMarkers, drawRings, element */
/* exported Overlay */
"use strict";

const OVERLAY_MARGIN = 128; // pixels drawn beyond the edges, for the start of a drag
const POINTER_REACH = matchMedia("(pointer: coarse)").matches ? 22 : 12;

/** One canvas over the map with the density, the markers and the red rings. */
class Overlay {
  /** `onPick` gets the places under a click, nearest first. */
  constructor(map, places, onPick) {
    this.map = map;
    this.places = places;
    this.allPlaces = places.ranked(places.counts);
    this.spots = [];
    this.markers = [];
    this.tooltip = L.tooltip({ direction: "top", offset: [0, -8] });
    this.canvas = element("canvas", { id: "overlay", className: "leaflet-zoom-animated" });
    map.getPane("overlayPane").append(this.canvas);
    map.on("moveend", () => this.draw());
    map.on("zoomanim", ({ center, zoom }) => {
      const corner = map.project(center, zoom).subtract(map.getSize().divideBy(2));
      this.#follow(zoom, corner.subtract(map.containerPointToLayerPoint([0, 0])));
    });
    map.on("zoom", () => this.#follow(map.getZoom(), map.getPixelOrigin()));
    map.on("click", ({ layerPoint }) => onPick(this.#spotsNear(layerPoint).map((spot) => spot.place)));
    map.on("mousemove", ({ layerPoint }) => this.#point(this.#nearest(this.markers, layerPoint)[0]));
    map.on("mouseout movestart", () => this.#point(null));
  }

  show(selection, chosenPlace) {
    if (selection !== this.selection) {
      this.selectedPlaces = selection.posts ? this.places.ranked(selection.placeCounts) : this.allPlaces;
    }
    this.selection = selection;
    this.chosenPlace = chosenPlace;
    this.draw();
  }

  draw() {
    if (!this.selection) return;
    const pen = this.#blankCanvas();
    const searching = this.selection.posts !== null;
    this.spots = this.#onScreen(this.selectedPlaces, this.selection.placeCounts);
    drawDensity(pen, this.size, this.zoom, this.spots.filter((spot) => !spot.isArea));
    if (searching) drawMarkers(pen, this.#onScreen(this.allPlaces, this.places.counts), this.zoom, 0.18);
    this.markers = drawMarkers(pen, this.spots, this.zoom, 1);
    if (searching) drawRings(pen, this.spots);
    const chosen = this.spots.filter((spot) => spot.place === this.chosenPlace);
    for (const spot of chosen) drawChosen(pen, spot);
    const margin = L.point(OVERLAY_MARGIN, OVERLAY_MARGIN);
    drawLabels(pen, this.markers, this.places.names, L.bounds(margin, this.size.subtract(margin)));
  }

  #blankCanvas() {
    const { map, canvas } = this;
    this.size = map.getSize().add([2 * OVERLAY_MARGIN, 2 * OVERLAY_MARGIN]);
    this.zoom = map.getZoom();
    this.corner = map.getPixelBounds().min.subtract([OVERLAY_MARGIN, OVERLAY_MARGIN]);
    const sharpness = Math.min(devicePixelRatio, 2);
    Object.assign(canvas, { width: this.size.x * sharpness, height: this.size.y * sharpness });
    Object.assign(canvas.style, { width: `${this.size.x}px`, height: `${this.size.y}px` });
    this.#follow(this.zoom, map.getPixelOrigin());
    const pen = canvas.getContext("2d");
    pen.scale(sharpness, sharpness);
    return pen;
  }

  /** Stretch the last drawing while the map zooms. */
  #follow(zoom, pixelOrigin) {
    if (!this.corner) return;
    const scale = this.map.getZoomScale(zoom, this.zoom);
    L.DomUtil.setTransform(this.canvas, this.corner.multiplyBy(scale).subtract(pixelOrigin), scale);
  }

  /** A place can be on screen more than once, since the world repeats sideways. */
  #onScreen(numbers, counts) {
    const { places, corner, size } = this;
    const world = this.map.options.crs.scale(this.zoom);
    const spots = [];
    for (const place of numbers) {
      const y = places.ys[place] * world - corner.y;
      if (y < 0 || y >= size.y) continue;
      const offset = places.xs[place] * world - corner.x;
      for (let x = offset - Math.floor(offset / world) * world; x < size.x; x += world) {
        spots.push({ place, x, y, count: counts[place], isArea: places.isArea(place) });
      }
    }
    return spots;
  }

  /** The marker that was aimed at, then the places that it covers. */
  #spotsNear(layerPoint) {
    const [marker] = this.#nearest(this.markers, layerPoint);
    return marker ? [...new Set([marker, ...this.#nearest(this.spots, layerPoint)])] : [];
  }

  #nearest(spots, layerPoint) {
    if (!spots.length) return [];
    const { x, y } = layerPoint.add(this.map.getPixelOrigin()).subtract(this.corner);
    const distance = (spot) => Math.hypot(spot.x - x, spot.y - y);
    const reached = spots.filter((spot) => distance(spot) < Math.max(POINTER_REACH, spot.radius ?? 0));
    return reached.sort((a, b) => distance(a) - distance(b));
  }

  #point(spot) {
    this.map.getContainer().classList.toggle("pointing", Boolean(spot));
    if (!spot) return void this.tooltip.remove();
    const name = element("b", {}, this.places.name(spot.place));
    this.tooltip
      .setLatLng(this.map.unproject(this.corner.add([spot.x, spot.y]), this.zoom))
      .setContent(element("span", {}, name, ` ${counted(spot.count, "geopulse")}`))
      .addTo(this.map);
  }
}
