/* global findRows, load, Recent, unpack, unpackLists, unpackRuns */
/* exported Segment */
"use strict";

/** A stretch of rows, as segments.py wrote it. Each of its parts is loaded when it is first needed. */
class Segment {
  #parts = new Recent(2);
  #details = new Map(); // what the index has told about some rows, until the columns are here

  constructor(entry, firstRow) {
    const { size } = entry;
    Object.assign(this, { entry, firstRow, size });
    // A post is known by the number of its first row. Few have another.
    const posts = (this.posts = new Int32Array(size));
    for (let row = 0; row < size; row++) posts[row] = firstRow + row;
    const pairs = unpack(entry.continuations);
    for (let i = 0; i < pairs.length; i += 2) posts[pairs[i]] = pairs[i + 1];
  }

  /** The rows whose posts have their flag set. With no flags, all have. */
  rowsWith(flags) {
    const { posts, size } = this;
    const rows = new Int32Array(size);
    let count = 0;
    for (let row = 0; row < size; row++) if (!flags || flags[posts[row]]) rows[count++] = row;
    return rows.subarray(0, count);
  }

  /** The `days` and the lists of `places`, for these rows at least. */
  async columns(rows) {
    if (this.#details && rows.every((row) => this.#details.has(row))) return this.#columnsFromDetails(rows);
    return this.#parts.get("columns", async () => {
      const { places, days } = await load(this.entry.columns);
      this.#details = null;
      return { places: unpackLists(places, this.size), days: unpackRuns(days, this.size) };
    });
  }

  /** The rows' lists of accounts and tags, as numbers of `names`. */
  labels() {
    return this.#parts.get("labels", async () => {
      const { names, lists } = await load(this.entry.labels);
      return { names, ...unpackLists(lists, this.size) };
    });
  }

  /** Set the flag of every post here that has a term. */
  async flag(term, flags) {
    const rows = await findRows(
      this.entry.index,
      term,
      this.#details && ((row, details) => this.#details?.set(row, details)),
    );
    for (let i = 0; i < rows.length; i++) flags[this.posts[rows[i]]] = 1;
  }

  async card(row, fields) {
    const { cards, cardsPerFile } = this.entry;
    const values = (await load(cards[Math.floor(row / cardsPerFile)]))[row % cardsPerFile];
    return Object.fromEntries(fields.map((field, i) => [field, values[i] ?? null]));
  }

  #columnsFromDetails(rows) {
    const [days, starts, items] = [new Int32Array(this.size), new Int32Array(this.size + 1), []];
    for (const row of rows) {
      const details = this.#details.get(row);
      days[row] = details[0] && details[0] + this.entry.firstDay - 1;
      starts[row] = items.length;
      for (let i = 1; i < details.length; i++) items.push(details[i]);
      starts[row + 1] = items.length;
    }
    return { days, places: { starts, items: new Int32Array(items) } };
  }
}
