/* global load, unpack, unpackChanges */
/* exported Segment */
"use strict";

/** A stretch of rows with its columns, cards and index, as segments.py wrote it. */
class Segment {
  constructor(data, firstRow, cardsPerFile) {
    this.firstRow = firstRow;
    this.cardsPerFile = cardsPerFile;
    this.cardFiles = data.cards;
    this.shards = data.index;
    this.dates = unpackChanges(data.dates);
    this.size = this.dates.length;

    // The places of a row lie between its start and the next row's.
    this.places = unpack(data.places);
    this.placeStarts = new Int32Array(this.size + 1);
    const placeCounts = unpack(data.placeCounts);
    // A post is known by the number of its first row.
    this.posts = new Int32Array(this.size);
    for (let row = 0; row < this.size; row++) {
      this.placeStarts[row + 1] = this.placeStarts[row] + placeCounts[row];
      this.posts[row] = firstRow + row;
    }
    for (const [row, post] of data.continuations) this.posts[row] = post;
  }

  async card(row) {
    const cards = await load(this.cardFiles[Math.floor(row / this.cardsPerFile)]);
    const places = [...this.places.subarray(this.placeStarts[row], this.placeStarts[row + 1])];
    return { ...cards[row % this.cardsPerFile], places };
  }

  /** Set `found[post]` for every post here with a word that starts with `prefix`. */
  async findPrefix(prefix, found) {
    const wanted = this.shards.filter(([firstWord], i) => {
      const next = this.shards[i + 1];
      return firstWord.startsWith(prefix) || (firstWord < prefix && (!next || prefix < next[0]));
    });
    for (const shard of await Promise.all(wanted.map(([, name]) => load(name)))) {
      const rowCounts = unpack(shard.rowCounts);
      const gaps = unpack(shard.gaps);
      let start = 0;
      shard.words.split(" ").forEach((word, i) => {
        const end = start + rowCounts[i];
        if (word.startsWith(prefix)) {
          for (let at = start, row = 0; at < end; at++) found[this.posts[(row += gaps[at])]] = 1;
        }
        start = end;
      });
    }
  }
}
