/* global load, Segment */
/* exported Collection */
"use strict";

// A date (under 2^27) and a row fit in one exact float, and floats sort without a callback.
const ROW_LIMIT = 2 ** 26;

/**
 * All geopulses. A filter gives a selection, `{posts, count, placeCounts}`, and everything on the
 * page is drawn from that. `posts` has a flag for each post, or is null when all of them pass.
 */
class Collection {
  constructor(catalog, places) {
    this.catalog = catalog;
    this.everything = { posts: null, count: catalog.geopulses, placeCounts: places.counts };
    this.opened = [];
  }

  /** Segments are loaded on first use, so the first frame costs the same however many there are. */
  segments() {
    const { segments, rowsPerSegment, cardsPerFile } = this.catalog;
    return Promise.all(
      segments.map(async (name, i) => {
        const data = this.opened[i] ? null : await load(name);
        return (this.opened[i] ??= new Segment(data, i * rowsPerSegment, cardsPerFile));
      }),
    );
  }

  async select({ words }) {
    if (!words.length) return this.everything;
    const segments = await this.segments();
    const [posts, ...others] = await Promise.all(words.map((word) => this.#postsWith(word, segments)));
    for (const other of others) {
      for (let post = 0; post < posts.length; post++) posts[post] &= other[post];
    }
    return this.#tally(posts, segments);
  }

  /** One row for each selected post, oldest first; only those at `place`, unless that is null. */
  async rows({ posts }, place) {
    const keys = [];
    for (const segment of await this.segments()) {
      for (let row = 0; row < segment.size; row++) {
        const post = segment.posts[row];
        if (posts && !posts[post]) continue;
        let listed = place === null && post === segment.firstRow + row;
        for (let at = segment.placeStarts[row]; !listed && at < segment.placeStarts[row + 1]; at++) {
          listed = segment.places[at] === place;
        }
        if (listed) keys.push(segment.dates[row] * ROW_LIMIT + segment.firstRow + row);
      }
    }
    return new Float64Array(keys).sort().map((key) => key - Math.floor(key / ROW_LIMIT) * ROW_LIMIT);
  }

  async card(row) {
    const segment = (await this.segments())[Math.floor(row / this.catalog.rowsPerSegment)];
    return segment.card(row - segment.firstRow);
  }

  async #postsWith(prefix, segments) {
    const found = new Uint8Array(segments.reduce((rows, segment) => rows + segment.size, 0));
    await Promise.all(segments.map((segment) => segment.findPrefix(prefix, found)));
    return found;
  }

  #tally(posts, segments) {
    const placeCounts = new Int32Array(this.everything.placeCounts.length);
    let count = 0;
    for (const segment of segments) {
      for (let row = 0; row < segment.size; row++) {
        if (!posts[segment.posts[row]]) continue;
        count += posts[segment.firstRow + row];
        for (let at = segment.placeStarts[row]; at < segment.placeStarts[row + 1]; at++) {
          placeCounts[segment.places[at]]++;
        }
      }
    }
    return { posts, count, placeCounts };
  }
}
