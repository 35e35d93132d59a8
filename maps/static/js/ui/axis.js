/* global binEdges, dateInWords, element, fill, isoOfStart, periodInWords */
/* exported showAxis */
"use strict";

const [YEAR_WIDTH, DATE_WIDTH] = [45, 85]; // pixels

/** Write as many dates into `axis` as it has room for, under the bins that have these edges. */
function showAxis(axis, edges) {
  const [start, end] = [edges[0], edges.at(-1)];
  const isYearly = (end - start) / 365 > axis.clientWidth / DATE_WIDTH;
  const days = binEdges(start, end - 1, axis.clientWidth / (isYearly ? YEAR_WIDTH : DATE_WIDTH)).slice(0, -1);
  const isMonthly = days.every((day) => isoOfStart(day).length < 10);
  const length = isMonthly ? Math.max(...days.map((day) => isoOfStart(day).length)) : 10;
  const offset = edges[1] - start === 1 ? 0.5 : 0; // a day's label stands under its bar
  const ticks = days.map((day) => [
    (day + offset - start) / (end - start),
    `${isoOfStart(day)}-01-01`.slice(0, length),
  ]);
  const inside = ticks.filter(([share]) => share > 0.03 && share < 0.97);
  const labels = inside.map(([share, iso]) => [share, dateInWords(iso, "short")]);
  if (!labels.length) labels.push([0.5, periodInWords(start, end)]);
  fill(
    axis,
    labels.map(([share, text]) => element("span", { style: `left: ${100 * share}%` }, text)),
  );
}
