/* global findRows, load, Recent, unpack, unpackLists, unpackRuns */
/* exported Segment */
"use strict";

/** A stretch of rows, as segments.py wrote it. Each of its parts is loaded when it is first needed. */
class Segment {
  #parts = new Recent(2);

  constructor(contents, firstRow, size) {
    Object.assign(this, { contents, firstRow, size });
    // A post is known by the number of its first row. Few have another.
    this.posts = new Int32Array(size);
    for (let row = 0; row < size; row++) this.posts[row] = firstRow + row;
    const pairs = unpack(contents.continuations);
    for (let i = 0; i < pairs.length; i += 2) this.posts[pairs[i]] = pairs[i + 1];
  }

  /** Whether any post here has its flag set. With no flags, all have. */
  hasAny(flags) {
    return !flags || this.posts.some((post) => flags[post]);
  }

  /** The `days` of the rows, and their lists of `places`. */
  columns() {
    return this.#parts.get("columns", async () => {
      const { places, days } = await load(this.contents.columns);
      return { places: unpackLists(places, this.size), days: unpackRuns(days, this.size) };
    });
  }

  /** The rows' lists of accounts and tags, as numbers of `names`. */
  labels() {
    return this.#parts.get("labels", async () => {
      const { names, lists } = await load(this.contents.labels);
      return { names, ...unpackLists(lists, this.size) };
    });
  }

  /** Set the flag of every post here that has a term. */
  async flag(term, flags) {
    const rows = await findRows(this.contents.index, term);
    for (let i = 0; i < rows.length; i++) flags[this.posts[rows[i]]] = 1;
  }

  async card(row, fields) {
    const { cards, cardsPerFile } = this.contents;
    const [file, { places }] = await Promise.all([load(cards[Math.floor(row / cardsPerFile)]), this.columns()]);
    const card = { places: [...places.items.subarray(places.starts[row], places.starts[row + 1])] };
    fields.forEach((field, i) => (card[field] = file[row % cardsPerFile][i] ?? null));
    return card;
  }
}
