/* global byId, Ranking, say */
/* exported PlacesTab */
"use strict";

/** The places in view, busiest first. By this list, a keyboard or a screen reader reaches every marker. */
class PlacesTab {
  constructor(app) {
    this.app = app;
    this.ranking = new Ranking(byId("places"), 12);
    app.map.map.on("moveend", () => app.map.overlay.selection && !byId("places-tab").hidden && this.#list());
  }

  async show({ mapDrawn, isStale }) {
    await mapDrawn;
    if (!isStale()) this.#list();
  }

  #list() {
    const { overlay } = this.app.map;
    const { places, selection } = overlay;
    const inView = overlay.placesInView();
    byId("places-title").textContent = say("placesInView", inView.length);
    this.ranking.show(inView, (place) => ({
      name: places.name(place),
      count: selection.placeCounts[place],
      className: places.isArea(place) ? "area" : "",
      onPick: () => this.app.choose(place),
    }));
  }
}
