/* global button, element, fill */
/* exported showTermCloud */
"use strict";

/**
 * Fill `root` with a cloud of terms, each given as [term, count]. Sizes follow the logarithm of the counts.
 * `describe(count)` is what a pointer, the focus or a screen reader gets, and a click calls `onPick(term)`.
 * It needs only dom.js, term-cloud.css and the colours in base.css.
 */
function showTermCloud(root, terms, { describe, onPick }) {
  const logs = terms.map(([, count]) => Math.log(count));
  const [least, most] = [Math.min(...logs), Math.max(...logs)];
  const inOrder = terms.toSorted(([one], [other]) => one.localeCompare(other));
  const items = inOrder.map(([term, count]) => {
    const weight = most > least ? (Math.log(count) - least) / (most - least) : 0.25;
    const parts = [element("bdi", {}, term), " ", element("small", {}, describe(count))];
    return element(
      "li",
      {},
      button({ name: term, style: `--weight: ${weight}` }, () => onPick(term), ...parts),
    );
  });
  const cloud = element("ol", { className: "cloud" }, ...items);
  // Near an edge, the count leans inwards.
  const lean = ({ target }) => {
    const [term, whole] = [target, cloud].map((node) => node.getBoundingClientRect());
    cloud.style.setProperty("--lean", (term.x + term.width / 2 - whole.x) / whole.width);
  };
  for (const type of ["pointerover", "focusin"]) cloud.addEventListener(type, lean);
  fill(root, [cloud]);
}
