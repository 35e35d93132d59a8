/* global button, byId, Downloads, fill, isFiltered, isLive, renderCard, say */
/* exported ListTab */
"use strict";

const PAGE_SIZE = 20;
const NEIGHBOURS_SHOWN = 6;

/** The selected geopulses, or those at one place, a page at a time. */
class ListTab {
  constructor(app) {
    this.app = app;
    this.downloads = new Downloads(app);
    byId("previous").onclick = () => this.#turnTo(this.page - 1);
    byId("next").onclick = () => this.#turnTo(this.page + 1);
    byId("page").onchange = ({ target }) => this.#turnTo(Math.round(target.valueAsNumber) || 1);
    byId("order").onclick = () => app.change({ order: this.isNewestFirst ? "oldest" : "newest" });
    byId("close").onclick = () => app.leavePlace();
  }

  async show({ state, collection, selection, query, place, mapDrawn, isStale }) {
    const isNewestFirst = state.order ? state.order === "newest" : isLive(collection.catalog);
    const rows = await selection.rows(place, isNewestFirst);
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
    const page = Math.min(state.page, pages);
    const shown = rows.subarray((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    const cards = await Promise.all(Array.from(shown, (row) => collection.card(row)));
    await mapDrawn;
    if (isStale()) return;
    Object.assign(this, { page, pages, isNewestFirst });

    const { places } = collection;
    const placeButton = (each, name) =>
      button({ className: "place" }, () => this.app.choose(each), name || places.name(each));
    const neighbours = this.app.map.overlay.neighboursOf(place).slice(0, NEIGHBOURS_SHOWN);
    fill(byId("neighbours"), neighbours.length ? [say("nearby"), ...neighbours.map((each) => placeButton(each))] : []);
    // Left alone, the same cards keep their opened warnings and the reader's position.
    const content = JSON.stringify([cards, query.terms, document.documentElement.lang, state.place]);
    if (content !== this.content) {
      const { archive } = this.app.settings;
      fill(
        byId("cards"),
        cards.map((card) => renderCard(card, { query, placeButton, archive })),
      );
      byId("scroller").scrollTop = 0;
    }
    this.content = content;
    this.#showHeading(state, places, place, rows.length);
    this.#showPager();
    this.downloads.show(selection, place, rows.length);
  }

  #showHeading(state, places, place, total) {
    const title = byId("results-title");
    title.textContent = place === null ? say(isFiltered(state) ? "matches" : "everything") : places.name(place);
    const scale = place !== null && places.isArea(place) && say(places.scale(place));
    byId("results-summary").textContent = [scale, say("geopulses", total)].filter(Boolean).join(" · ");
    byId("close").hidden = place === null;
    byId("no-results").hidden = total > 0;
    Object.assign(byId("order"), { textContent: say(this.isNewestFirst ? "newest" : "oldest"), hidden: total < 2 });
    if (place !== null && state.place !== this.placeKey) title.focus({ preventScroll: true });
    this.placeKey = state.place;
  }

  #showPager() {
    const { page, pages } = this;
    byId("pager").hidden = pages === 1;
    Object.assign(byId("page"), { max: pages, value: page, style: `width: ${String(pages).length + 2}ch` });
    byId("pages").textContent = say("ofPages", pages);
    // Not `disabled`, which would drop the focus at the last page.
    byId("previous").ariaDisabled = page === 1;
    byId("next").ariaDisabled = page === pages;
  }

  #turnTo(page) {
    this.app.change({ page: Math.max(1, Math.min(page, this.pages)) });
  }
}
