/* global button, counted, element, renderCard */
/* exported Panel, PAGE_SIZE */
"use strict";

const PAGE_SIZE = 20;
const BUSIEST_SHOWN = 8;

/** The search box, the count and the lists. It shows what it is given, and asks for changes of state. */
class Panel {
  constructor(places, { change, goTo, submit }) {
    this.places = places;
    this.goTo = goTo;
    this.root = document.getElementById("panel");
    this.input = this.#part("input[type=search]");
    this.input.oninput = () => change({ query: this.input.value, place: null });
    this.input.form.onsubmit = (event) => {
      event.preventDefault();
      if (matchMedia("(pointer: coarse)").matches) this.input.blur(); // put the keyboard away
      submit();
    };
    const close = () => change(this.state.place === null ? { query: (this.input.value = "") } : { place: null });
    this.#part("#close").onclick = close;
    document.addEventListener("keydown", ({ key, target }) => key === "Escape" && target !== this.input && close());
    this.#part("#previous").onclick = () => change({ page: this.state.page - 1 });
    this.#part("#next").onclick = () => change({ page: this.state.page + 1 });
    this.#part("#order").onclick = () => change({ newestFirst: !this.state.newestFirst });
  }

  setBusy(busy) {
    this.root.setAttribute("aria-busy", busy);
  }

  setTrouble(inTrouble) {
    this.#part("#trouble").hidden = !inTrouble;
  }

  showCount({ posts, count, placeCounts }) {
    const places = placeCounts.reduce((sum, here) => sum + (here > 0), 0);
    const reason = posts ? "nothing matches this search" : "no places were found, so the map is empty";
    const rest = count ? ` at ${counted(places, "place")}` : `: ${reason}`;
    const status = this.#part("[role=status]");
    status.replaceChildren(element("b", {}, counted(count, "geopulse")), rest);
    status.classList.toggle("matching", Boolean(posts && count));
  }

  showOverview(state, busiest) {
    this.state = state;
    const { counts } = this.places;
    const entries = busiest.slice(0, BUSIEST_SHOWN).map((place) => {
      const name = element("span", {}, this.places.name(place));
      const entry = button("", () => this.goTo(place), name, element("small", {}, `${counts[place]}`));
      entry.style.setProperty("--share", counts[place] / counts[busiest[0]]);
      return element("li", {}, entry);
    });
    this.#part("#overview ol").replaceChildren(...entries);
    this.#part("#overview").hidden = !entries.length;
    this.#part("#results").hidden = true;
  }

  showResults(state, words, cards, total) {
    const { place, neighbours, page, newestFirst } = state;
    const isNewPlace = place !== null && place !== this.state?.place;
    this.state = state;
    const placeButton = (each) => button("place", () => this.goTo(each), this.places.name(each));
    const kind = place !== null && this.places.isArea(place) ? `Whole ${this.places.scales[place]} · ` : "";
    this.#part("#results-title").textContent = place === null ? "Matches" : this.places.name(place);
    this.#part("#results-summary").textContent = kind + counted(total, words.length ? "result" : "geopulse");
    this.#part("#neighbours").replaceChildren(...(neighbours.length ? ["Nearby", ...neighbours.map(placeButton)] : []));
    this.#part("#cards").replaceChildren(...cards.map((card) => renderCard(card, words, placeButton)));
    Object.assign(this.#part("#order"), { textContent: newestFirst ? "Newest first" : "Oldest first", hidden: total < 2 });

    const before = page * PAGE_SIZE;
    this.#part("#range").textContent = `${before + 1}–${before + cards.length} of ${total}`;
    this.#part("#previous").disabled = page === 0;
    this.#part("#next").disabled = before + cards.length >= total;
    this.#part("#pager").hidden = total <= PAGE_SIZE;

    this.#part("#overview").hidden = true;
    this.#part("#results").hidden = total === 0;
    this.#part("#scroller").scrollTop = 0;
    if (isNewPlace) this.#part("#results-title").focus({ preventScroll: true });
  }

  /** How much of the map the panel hides, as Leaflet's padding options. */
  padding() {
    const gap = 36;
    const masthead = this.#part("#masthead").getBoundingClientRect();
    if (masthead.width < innerWidth * 0.7) {
      return { paddingTopLeft: [masthead.right + gap, gap], paddingBottomRight: [2 * gap, gap] };
    }
    const results = this.#part("#results");
    const sheet = results.hidden ? 0 : innerHeight - results.getBoundingClientRect().top;
    return { paddingTopLeft: [gap, masthead.bottom + gap], paddingBottomRight: [gap, sheet + gap] };
  }

  #part(selector) {
    return this.root.querySelector(selector);
  }
}
