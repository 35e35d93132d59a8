/* global isEmbedded, isPhone, readState, writeState */
/* exported Address */
"use strict";

const ADDRESS_RETRY_MS = 2000;

/**
 * Keeps the state in the URL. Changes replace one another in the browser's history, except that on a
 * phone the open sheet has an entry of its own, so that Back closes it and leaves the filters as they are.
 */
class Address {
  #hasSheetEntry = Boolean(history.state?.isSheet);
  #isGoingBack = false;
  #retry;

  /** `onChange` gets what the visitor has changed through the browser. */
  constructor(onChange) {
    addEventListener("popstate", ({ state: entry }) => {
      const [wasAsked, leftSheet] = [this.#isGoingBack, this.#hasSheetEntry && entry && !entry.isSheet];
      this.#isGoingBack = false;
      this.#hasSheetEntry = Boolean(entry?.isSheet);
      if (wasAsked) this.write(this.state);
      else onChange(leftSheet ? { tab: "", place: "" } : this.read());
    });
  }

  read() {
    return readState(location.hash);
  }

  write(state) {
    this.state = state;
    clearTimeout(this.#retry);
    if (this.#isGoingBack) return;
    const isSheet = isPhone() && !isEmbedded() && state.tab !== "";
    try {
      if (isSheet && !this.#hasSheetEntry) {
        history.replaceState({ isSheet: false }, "", this.#url({ ...state, tab: "", place: "" }));
        history.pushState({ isSheet }, "", this.#url(state));
        this.#hasSheetEntry = true;
      } else if (this.#hasSheetEntry && state.tab === "") {
        this.#isGoingBack = true;
        history.back();
      } else {
        history.replaceState({ isSheet: this.#hasSheetEntry }, "", this.#url(state));
      }
    } catch {
      // Safari refuses changes that come too fast, as they do from a slider.
      this.#retry = setTimeout(() => this.write(state), ADDRESS_RETRY_MS);
    }
  }

  #url(state) {
    return location.href.split("#")[0] + writeState(state).replace(/^#$/, "");
  }
}
