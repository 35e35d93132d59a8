/* global element, linkified, webLink, WORD, wordsOf */
/* exported renderCard */
"use strict";

/** One geopulse as a list item, with `words` marked. `placeButton` makes the button for a place. */
function renderCard(card, words, placeButton) {
  const mark = (text) => marked(text, words);
  const text = element("p", { className: "text", lang: card.lang ?? "", dir: "auto" }, ...linkified(card.content, mark));
  const tags = (card.entities ?? []).filter((tag) => matches(tag, words));
  const body = [
    text,
    // A tag is shown when it is the only reason for the match.
    !text.querySelector("mark") && tags.length && element("p", {}, ...mark(`#${tags.join(" #")}`)),
    card.citation && element("cite", {}, card.citation),
  ];
  const source = webLink(card.source) ?? (card.source !== card.citation && card.source);
  const origins = [card.account && `@${card.account.replace(/^@/, "")}`, source, webLink(card.url, "post")];
  return element(
    "li",
    { className: "card" },
    card.date && element("time", { dateTime: card.date }, dateInWords(card.date)),
    ...(card.warning ? [element("details", {}, element("summary", {}, card.warning), ...body)] : body),
    element(
      "footer",
      {},
      ...card.places.map(placeButton),
      ...origins.filter(Boolean).map((origin) => element("span", {}, origin)),
    ),
  );
}

function matches(text, prefixes) {
  return wordsOf(text).some((word) => prefixes.some((prefix) => word.startsWith(prefix)));
}

function marked(text, prefixes) {
  const nodes = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!matches(word, prefixes)) continue;
    nodes.push(text.slice(done, index), element("mark", {}, word));
    done = index + word.length;
  }
  return [...nodes, text.slice(done)];
}

/** As exact as the date itself: a day, a month or a year. Anything else is shown as it is. */
function dateInWords(iso) {
  const [, year, month, day] = /^(\d{4})-(\d\d)(?:-(\d\d))?/.exec(iso) ?? [];
  const date = new Date(`${year}-${month}-${day ?? "01"}T00:00Z`);
  if (Number.isNaN(date.getTime())) return iso;
  return date.toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", month: "long", day: day && "numeric" });
}
