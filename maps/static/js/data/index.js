/* global load, unpack */
/* exported findRows */
"use strict";

// A row and a position in it make one exact float, and floats sort without a callback.
const POSITIONS_PER_ROW = 2 ** 26;

/** The rows of a segment that have a term, perhaps more than once each. `shards` is as index.py wrote it. */
async function findRows(shards, { words, isOpen }) {
  const wanted = words.map((word, offset) => ({ word, offset, isOpen: isOpen && offset === words.length - 1 }));
  if (wanted.length === 1) return (await occurrences(shards, wanted[0], false)).rows;

  // Long words are rare: after them there is often no need to load the common ones.
  let starts = null;
  for (const each of wanted.sort((a, b) => b.word.length - a.word.length)) {
    const { rows, positions } = await occurrences(shards, each, true);
    const here = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) here[i] = rows[i] * POSITIONS_PER_ROW + positions[i] - each.offset;
    if (each.isOpen) here.sort();
    starts = starts ? commonTo(starts, here) : here;
    if (!starts.length) break;
  }
  return starts.map((start) => Math.floor(start / POSITIONS_PER_ROW));
}

async function occurrences(shards, { word, isOpen }, needsPositions) {
  const fits = isOpen ? (other) => other.startsWith(word) : (other) => other === word;
  const wanted = shards.filter(([first], i) => fits(first) || (first < word && !(shards[i + 1]?.[0] <= word)));
  const parts = await Promise.all(wanted.map((shard) => readShard(shard, fits, needsPositions)));
  return { rows: joined(parts.map((part) => part.rows)), positions: joined(parts.map((part) => part.positions)) };
}

/** The words that fit are neighbours, so their occurrences are one stretch of the shard. */
async function readShard([, file, positionsFile], fits, needsPositions) {
  const [shard, positions] = await Promise.all([load(file), needsPositions ? load(positionsFile) : ""]);
  const words = shard.words.split(" ");
  const [counts, rows] = [unpack(shard.counts), unpack(shard.gaps)];
  let [start, end] = [0, 0];
  let i = 0;
  for (; i < words.length && !fits(words[i]); i++) start = end += counts[i];
  for (; i < words.length && fits(words[i]); end += counts[i++]) {
    for (let at = end + 1; at < end + counts[i]; at++) rows[at] += rows[at - 1];
  }
  return { rows: rows.subarray(start, end), positions: unpack(positions).subarray(start, end) };
}

function joined(arrays) {
  const whole = new Int32Array(arrays.reduce((length, array) => length + array.length, 0));
  arrays.reduce((at, array) => (whole.set(array, at), at + array.length), 0);
  return whole;
}

/** What two sorted arrays share. Overwrites the first. */
function commonTo(first, second) {
  let kept = 0;
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    if (first[i] === second[j]) first[kept++] = first[i++];
    else if (first[i] < second[j]) i++;
    else j++;
  }
  return first.subarray(0, kept);
}
