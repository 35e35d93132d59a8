/* global byId, labelKey, Ranking */
/* exported FiltersTab */
"use strict";

/** The commonest accounts and tags of the selection, each of which narrows it. */
class FiltersTab {
  constructor(app) {
    this.app = app;
    this.rankings = { accounts: new Ranking(byId("accounts"), 5), tags: new Ranking(byId("tags"), 12) };
    byId("areas").onchange = ({ target }) => app.change({ areas: target.checked });
  }

  async show({ state, filter, collection, selection, isStale }) {
    byId("areas").checked = state.areas;
    // Choosing a second account widens the selection, so the others must stay on offer.
    const ofAnyAccount = await collection.select({ ...filter, accounts: [] });
    const [accounts, tags] = await Promise.all([ofAnyAccount.labels(), selection.labels()]);
    if (isStale()) return;
    this.#list("accounts", "@", accounts);
    this.#list("tags", "#", tags);
  }

  #list(field, sign, labels) {
    const offered = labels.filter(([label]) => label[0] === sign);
    byId(field).parentNode.hidden = !offered.length;
    this.rankings[field].show(offered, ([label, count]) => {
      const chosen = this.app.state[field];
      const others = chosen.filter((name) => labelKey(sign + name) !== labelKey(label));
      const isOn = others.length < chosen.length;
      const onPick = () => this.app.change({ [field]: isOn ? others : [...others, label.slice(1)] });
      return { name: label, count, isOn, onPick };
    });
  }
}
