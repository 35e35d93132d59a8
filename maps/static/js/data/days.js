/* exported binEdges, binsOfDays, dateOfDay, firstDayOf, isoOfEnd, isoOfStart, lastDayOf, today */
"use strict";

// Days are numbered from 1 January of the year 1, as in rows.py. 0 means no date.
const DAY_OF_1970 = 719163;
const DAY_MS = 86400000;
const BIN_MONTHS = [1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000];

function dateOfDay(day) {
  return new Date((day - DAY_OF_1970) * DAY_MS);
}

function dayOf(year, monthFromZero, day = 1) {
  return new Date(0).setUTCFullYear(year, monthFromZero, day) / DAY_MS + DAY_OF_1970;
}

function today() {
  const now = new Date();
  return dayOf(now.getFullYear(), now.getMonth(), now.getDate());
}

/** The first day of "1883", "1883-08" or "1883-08-27". Null for anything else. */
function firstDayOf(iso) {
  const [, year, month = 1, day = 1] = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/.exec(iso) ?? [];
  const number = dayOf(year, month - 1, day);
  return number > 0 && dateOfDay(number).getUTCMonth() === month - 1 ? number : null;
}

function lastDayOf(iso) {
  const [year, month = 12, day] = iso.split("-");
  return firstDayOf(iso) && (day ? firstDayOf(iso) : dayOf(year, month, 0));
}

/** The shortest date that starts on a day. */
function isoOfStart(day) {
  return spellingsOf(day).find((iso) => firstDayOf(iso) === day);
}

function isoOfEnd(day) {
  return spellingsOf(day).find((iso) => lastDayOf(iso) === day);
}

function spellingsOf(day) {
  const iso = dateOfDay(day).toISOString();
  return [4, 7, 10].map((length) => iso.slice(0, length));
}

/** The first days of about `most` bins that cover some days, then the day after the last bin. */
function binEdges(first, last, most) {
  const stepping = (start, dayAt) => {
    const edges = [Math.max(dayAt(start), 1)];
    while (edges.at(-1) <= last) edges.push(dayAt(start + edges.length));
    edges.push(Math.min(edges.pop(), dayOf(10000, 0))); // later days cannot be spelled
    return edges;
  };
  if (last - first < most) return stepping(first, (day) => day);
  if (last - first < most * 7) return stepping(Math.floor((first - 1) / 7), (week) => week * 7 + 1);
  const [start, end] = [first, last].map(dateOfDay).map((date) => date.getUTCFullYear() * 12 + date.getUTCMonth());
  const months = BIN_MONTHS.find((size) => (end - start) / size < most) ?? BIN_MONTHS.at(-1);
  return stepping(Math.floor(start / months), (bin) => dayOf(0, bin * months));
}

/** The bin of each day, from the first edge on. */
function binsOfDays(edges) {
  const bins = new Int16Array(edges.at(-1) - edges[0]);
  edges.forEach((edge, bin) => bins.fill(bin, edge - edges[0], edges[bin + 1] - edges[0]));
  return bins;
}
