/* exported binEdges, binsOfDays, firstDayOf, isoOfDay, isoOfEnd, isoOfStart, lastDayOf, partsOf, today, typedDate */
"use strict";

// Days are numbered from 1 January of the year -9999, as in rows.py. 0 means no date.
// Years are those of ISO 8601, where 0 is 1 BC.
const DAY_OF_1970 = 4371588;
const DAY_MS = 86400000;
const BIN_MONTHS = [1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 24000, 60000];
const LAST_JULIAN_LEAP_CENTURY = 1900;
const LAST_DUAL_YEAR = 1752;
const ERA_BEFORE = /^(?:bce?|avjc|vchr|vuz|ac)$/;
const ERA_AFTER = /^(?:ad|ce|apr?jc|nchr|uz|dc)$/;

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

/** The year, month and day of "1883", "1883-08" or "-0043-03-15", as far as they are given. None for anything else. */
function partsOf(iso) {
  const [, ...parts] = /^(-?\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/.exec(iso) ?? [];
  return parts.filter(Boolean).map(Number);
}

function isoOf(year, ...monthAndDay) {
  const digits = [Math.abs(year), ...monthAndDay].map((part, i) => String(part).padStart(i ? 2 : 4, "0"));
  return (year <= 0 ? "-" : "") + digits.join("-"); // a bare "0000" is more often a missing date than 1 BC
}

/** The first day of an ISO date, or null. A leap day that only the Julian calendar has counts as the 28th. */
function firstDayOf(iso) {
  const [year, month = 1, day = 1] = partsOf(iso);
  if (month === 2 && day === 29 && year % 4 === 0 && year <= LAST_JULIAN_LEAP_CENTURY) return dayOf(year, 2, 0);
  const number = dayOf(year, month - 1, day);
  return dateOfDay(number).getUTCMonth() === month - 1 ? number : null;
}

function lastDayOf(iso) {
  const [year, month = 12, day] = partsOf(iso);
  return firstDayOf(iso) && (day ? firstDayOf(iso) : dayOf(year, month, 0));
}

/** The ISO date for what a visitor typed, such as "1883-08", "800", "44-03-15 BC" or "1659/60". Null if it is none. */
function typedDate(text) {
  const [, earlier, ending] = /^(\d{4})\/(\d\d|\d{4})$/.exec(text.trim()) ?? [];
  const later = Number(earlier) + 1;
  if (later <= LAST_DUAL_YEAR && ending > 12 && isoOf(later).endsWith(ending)) return isoOf(later); // 1701/02 may be a month
  const typed = /^(\p{L}[\p{L}. ]*)?([-−])?(\d{1,4})((?:-\d\d){0,2})\s*(\p{L}[\p{L}.\-‑ ]*)?$/u.exec(text.trim());
  if (!typed) return null;
  const [, before = "", minus, digits, rest, after = ""] = typed;
  const era = (before + after).toLowerCase().replace(/[^\p{L}]/gu, "");
  let year = Number(digits);
  // As in years.py, "-44" is 44 BC and "-0043" is ISO's name for it, while a bare "83" may be 1983.
  if (!era && digits.length === 4 && (year || minus)) year = minus ? -year : year;
  else if (year && (minus ? !era : ERA_BEFORE.test(era))) year = 1 - year;
  else if (!year || minus || (era ? !ERA_AFTER.test(era) : year < 100)) return null;
  const iso = isoOf(year) + rest;
  return firstDayOf(iso) ? iso : null;
}

/** The year that a day is in, its month, or the day itself, for 1, 2 or 3 `parts`. */
function isoOfDay(day, parts) {
  const date = dateOfDay(day);
  return isoOf(...[date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()].slice(0, parts));
}

/** The shortest date that starts on a day. */
function isoOfStart(day) {
  return spellingsOf(day).find((iso) => firstDayOf(iso) === day);
}

function isoOfEnd(day) {
  return spellingsOf(day).find((iso) => lastDayOf(iso) === day);
}

function spellingsOf(day) {
  return [1, 2, 3].map((parts) => isoOfDay(day, parts));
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
  // Bins of several years start at round ones, which before AD 1 are a year later: 500 BC is -499.
  const firstOf = (bin) => dayOf(bin <= 0 && months > 12 ? 1 : 0, bin * months);
  const bin = Math.floor(start / months);
  return stepping(firstOf(bin) > first ? bin - 1 : bin, firstOf);
}

/** The bin of each day, from the first edge on. */
function binsOfDays(edges) {
  const bins = new Int16Array(edges.at(-1) - edges[0]);
  edges.forEach((edge, bin) => bins.fill(bin, edge - edges[0], edges[bin + 1] - edges[0]));
  return bins;
}
