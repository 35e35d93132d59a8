/* global dateOfDay, firstDayOf, isoOfEnd, isoOfStart, MESSAGES */
/* exported dateInWords, factInWords, longNumber, periodInWords, say, setLanguage, shortNumber */
"use strict";

// page.py makes MESSAGES from the files in languages/.
let spoken = null;

/** The visitor's choice, else the operator's, else the browser's, else English. */
function setLanguage(...choices) {
  const wishes = [...choices, ...navigator.languages.map((tag) => tag.split("-")[0]), "en"];
  const code = wishes.find((wish) => Object.hasOwn(MESSAGES, wish));
  if (code === spoken?.code) return;
  const locale = navigator.languages.find((tag) => tag.startsWith(`${code}-`)) ?? MESSAGES[code].locale;
  spoken = { code, locale, messages: MESSAGES[code], formats: {} };
  document.documentElement.lang = code;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
  for (const node of document.querySelectorAll("[data-label]")) node.title = node.ariaLabel = say(node.dataset.label);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = say(node.dataset.hint);
}

/** A message with {0}, {1} filled in. Where it has a singular and a plural, the first value decides. */
function say(name, ...values) {
  const message = spoken.messages[name];
  const isSingular = values[0] === 1 || (values[0] === 0 && spoken.code === "fr");
  const text = Array.isArray(message) ? message[isSingular ? 0 : 1] : message;
  return text.replace(/\{(\d)\}/g, (_, i) => (typeof values[i] === "number" ? longNumber(values[i]) : values[i]));
}

/** The name of one of an event's "kinds" or "weapons". An operator's own is shown as it is. */
function factInWords(fact, name) {
  const names = spoken.messages[fact];
  return Object.hasOwn(names, name) ? names[name] : name;
}

function longNumber(number) {
  return number < 1000 && Number.isInteger(number)
    ? String(number)
    : (spoken.formats.number ??= new Intl.NumberFormat(spoken.locale)).format(number);
}

/** At most four characters, for a marker. */
function shortNumber(number) {
  if (number < 1000) return String(number);
  const [size, unit] = number < 999500 ? [number / 1e3, "k"] : [number / 1e6, "M"];
  return Number(size.toFixed(size < 10 ? 1 : 0)) + unit;
}

/** The days from `start` up to, but not including, `end`. */
function periodInWords(start, end) {
  const [from, to] = [isoOfStart(start), isoOfEnd(end - 1)];
  const length = Math.max(from.length, to.length);
  const isos = new Set([start, end - 1].map((day) => dateOfDay(day).toISOString().slice(0, length)));
  return [...isos].map((iso) => dateInWords(iso, "short")).join(" – ");
}

/** As exact as the date itself: a day, a month or a year. Anything else is shown as it is. */
function dateInWords(text, month = "long") {
  const iso = text.replace(/^(\d{4}-\d\d-\d\d)[T ].*/, "$1");
  const day = firstDayOf(iso);
  if (!day || iso.length === 4) return text;
  const options = { timeZone: "UTC", year: "numeric", month, day: iso.length > 7 ? "numeric" : undefined };
  return (spoken.formats[month + iso.length] ??= new Intl.DateTimeFormat(spoken.locale, options)).format(
    dateOfDay(day),
  );
}
