/* global byId, element, exportSelection, say */
/* exported Downloads */
"use strict";

const BLOB_LIFE_MS = 60000;

/** The buttons that save what is listed as a file. */
class Downloads {
  #running = null;

  constructor(app) {
    this.app = app;
    for (const format of ["geojson", "csv"]) byId(`download-${format}`).onclick = () => this.#save(format);
    byId("download-progress").onclick = () => this.#running.abort();
  }

  show(selection, place, total) {
    Object.assign(this, { selection, place });
    byId("downloads").hidden = !this.app.settings.downloads || !total;
  }

  async #save(format) {
    const { signal } = (this.#running = new AbortController());
    const onProgress = (share) => (byId("download-progress").textContent = say("cancelAt", Math.floor(share * 100)));
    onProgress(0);
    this.#setRunning(true);
    try {
      const blob = await this.#export(format, { signal, onProgress });
      const href = URL.createObjectURL(blob);
      element("a", { href, download: `geopulses.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFE_MS);
    } catch (error) {
      if (signal.aborted) return;
      console.error(error);
      byId("trouble").hidden = false;
    } finally {
      this.#setRunning(false);
    }
  }

  /** A file holds one edition of the site: after an update, it is begun again. */
  async #export(format, watch) {
    const { selection, place } = this;
    try {
      return await exportSelection(selection, place, format, watch);
    } catch (error) {
      if (watch.signal.aborted) throw error;
      await this.app.refresh();
      if (selection === this.selection || !this.app.settings.downloads) throw error;
      return this.#export(format, watch);
    }
  }

  #setRunning(isRunning) {
    byId("download-progress").hidden = !isRunning;
    byId("download-formats").hidden = isRunning;
  }
}
