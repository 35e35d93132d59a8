/* global joined, load, unpack, unpackLists */
/* exported findRows */
"use strict";

// A row and a position in it make one exact float, and floats sort without a callback.
const POSITIONS_PER_ROW = 2 ** 26;
// A short prefix starts so many words that the columns are quicker to read than their details.
const MOST_WORDS_WITH_DETAILS = 200;

/**
 * The rows of a segment that have a term, perhaps more than once each. `shards` is as index.py wrote it.
 * `learn(row, details)`, if given, is told the day and places of the rows for which the index has them.
 */
async function findRows(shards, { words, isOpen }, learn) {
  const wanted = words.map((word, offset) => ({ word, offset, isOpen: isOpen && offset === words.length - 1 }));
  if (wanted.length === 1) return (await occurrences(shards, wanted[0], false, learn)).rows;

  // Long words are rare: after them there is often no need to load the common ones.
  let starts = null;
  for (const each of wanted.sort((a, b) => b.word.length - a.word.length)) {
    const { rows, positions } = await occurrences(shards, each, true, learn);
    const here = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) here[i] = rows[i] * POSITIONS_PER_ROW + positions[i] - each.offset;
    if (each.isOpen) here.sort();
    starts = starts ? commonTo(starts, here) : here;
    if (!starts.length) break;
  }
  return starts.map((start) => Math.floor(start / POSITIONS_PER_ROW));
}

async function occurrences(shards, { word, isOpen }, needsPositions, learn) {
  const fits = isOpen ? (other) => other.startsWith(word) : (other) => other === word;
  const wanted = shards.filter(([first], i) => fits(first) || (first < word && !(shards[i + 1]?.[0] <= word)));
  const parts = await Promise.all(wanted.map((shard) => readShard(shard, fits, needsPositions, learn)));
  return { rows: joined(parts.map((part) => part.rows)), positions: joined(parts.map((part) => part.positions)) };
}

/** The words that fit are neighbours, so their occurrences are one stretch of the shard. */
async function readShard([, file, positionsFile], fits, needsPositions, learn) {
  const [shard, apart] = await Promise.all([load(file), needsPositions && positionsFile && load(positionsFile)]);
  const positions = needsPositions ? (apart ?? shard.positions) : "";
  const words = shard.words.split(" ");
  const rows = unpack(shard.gaps);
  const detailed = [];
  let [start, end, lists] = [0, 0, 0];
  // The lowest bit of a count tells whether the word has details.
  for (const [i, packed] of unpack(shard.counts).entries()) {
    const count = packed >> 1;
    if (fits(words[i])) {
      for (let at = end + 1; at < end + count; at++) rows[at] += rows[at - 1];
      if (packed & 1) detailed.push([rows.subarray(end, end + count), lists]);
    } else if (start < end) {
      break;
    } else {
      start += count;
    }
    end += count;
    lists += count * (packed & 1);
  }
  if (learn && detailed.length && detailed.length <= MOST_WORDS_WITH_DETAILS) {
    const { items, starts } = unpackLists(shard.details, lists);
    for (const [found, first] of detailed) {
      found.forEach((row, i) => learn(row, items.subarray(starts[first + i], starts[first + i + 1])));
    }
  }
  return { rows: rows.subarray(start, end), positions: unpack(positions).subarray(start, end) };
}

/** What two sorted arrays share. Overwrites the first. */
function commonTo(first, second) {
  let kept = 0;
  for (let i = 0, j = 0; i < first.length && j < second.length;) {
    if (first[i] === second[j]) first[kept++] = first[i++];
    else if (first[i] < second[j]) i++;
    else j++;
  }
  return first.subarray(0, kept);
}
