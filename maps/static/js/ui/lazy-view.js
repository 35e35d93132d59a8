/* global element, Recent, runScript */
/* exported LazyView */
"use strict";

/** Stands in for a view whose script and styles are loaded when it is first shown. */
class LazyView {
  #loaded = new Recent(1);

  constructor(script, make) {
    Object.assign(this, { script, make });
  }

  async show(scene) {
    const view = await this.#loaded.get("view", async () => {
      document.head.append(element("style", {}, await runScript(this.script)));
      return this.make();
    });
    if (!scene.isStale()) await view.show(scene);
  }
}
