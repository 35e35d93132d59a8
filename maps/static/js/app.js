/* global addOutlines, addTilesAndCredits, boundsAround, canShow, map_pulsemap, wordsOf */
/* global Collection, Overlay, PAGE_SIZE, Panel, Places */
"use strict";

const STREET_ZOOM = 16;
const TOWN_ZOOM = 11;
const COUNTRY_ZOOM = 7; // outlines alone say nothing nearer than this
const NEIGHBOURS_SHOWN = 6;

/** Holds the one state of the page, and brings the map and the panel in line with it. */
class App {
  state = { query: "", place: null, neighbours: [], page: 0, newestFirst: false };

  constructor(map, catalog) {
    this.map = map;
    this.catalog = catalog;
    this.places = new Places(catalog.places);
    this.collection = new Collection(catalog, this.places);
    this.selection = this.collection.everything;
    this.selectedWords = "";
    this.overlay = new Overlay(map, this.places, ([place = null, ...others]) =>
      this.change({ place, neighbours: others.slice(0, NEIGHBOURS_SHOWN) }),
    );
    this.panel = new Panel(this.places, {
      change: (changes) => this.change(changes),
      goTo: (place) => this.change({ place }),
      submit: () => this.updated.then(() => this.fit(this.overlay.selectedPlaces)),
    });
  }

  start() {
    this.map.setMinZoom(0).setMaxZoom(18);
    this.fit(this.overlay.allPlaces);
    this.overlay.show(this.selection, null);
    this.panel.showCount(this.selection);
    addTilesAndCredits(this.map, this.catalog);
    this.ready = Promise.all([this.places.loadNames(), addOutlines(this.map, this.catalog.outlines)]);
    this.change({ query: this.panel.input.value });
  }

  fit(places) {
    if (!places.length) return;
    const bounds = boundsAround(this.places, places);
    const isOneSpot = bounds.getSouthWest().equals(bounds.getNorthEast());
    const closest = canShow(this.catalog.tiles) ? TOWN_ZOOM : COUNTRY_ZOOM;
    this.map.fitBounds(bounds, { ...this.panel.padding(), maxZoom: isOneSpot ? closest : STREET_ZOOM, animate: false });
  }

  change(changes) {
    const neighbours = "place" in changes ? [] : this.state.neighbours;
    const state = (this.state = { ...this.state, page: 0, neighbours, ...changes });
    this.panel.setBusy(true);
    this.panel.setTrouble(false);
    this.updated = this.#update(state)
      .catch((error) => {
        console.error(error);
        this.panel.setTrouble(true);
      })
      .finally(() => state === this.state && this.panel.setBusy(false));
  }

  /** Gives up after any wait in which the visitor has moved on. */
  async #update(state) {
    const words = [...new Set(wordsOf(state.query))];
    const isSameSearch = words.join(" ") === this.selectedWords;
    const [selection] = await Promise.all([isSameSearch ? this.selection : this.collection.select({ words }), this.ready]);
    if (state !== this.state) return;
    this.selection = selection;
    this.selectedWords = words.join(" ");
    this.overlay.show(selection, state.place);
    this.panel.showCount(selection);
    if (!words.length && state.place === null) return this.panel.showOverview(state, this.overlay.allPlaces);

    const rows = await this.collection.rows(selection, state.place);
    if (state.newestFirst) rows.reverse();
    const shown = rows.subarray(state.page * PAGE_SIZE, (state.page + 1) * PAGE_SIZE);
    const cards = await Promise.all(Array.from(shown, (row) => this.collection.card(row)));
    if (state !== this.state) return;
    const isNewPlace = state.place !== null && state.place !== this.panel.state?.place;
    this.panel.showResults(state, words, cards, rows.length);
    if (isNewPlace) this.#reveal(state.place);
  }

  #reveal(place) {
    const lon = this.places.lons[place];
    const nearestCopy = lon + 360 * Math.round((this.map.getCenter().lng - lon) / 360);
    this.map.panInside([this.places.lats[place], nearestCopy], this.panel.padding());
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const catalog = document.getElementById("catalog").data;
  if (catalog) new App(map_pulsemap, catalog).start();
  else document.getElementById("trouble").hidden = false;
});
