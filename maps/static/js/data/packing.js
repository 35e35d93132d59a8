/* exported unpack, unpackChanges, unpackLists, unpackRuns */
"use strict";

/** The reverse of `pack` in packing.py. */
function unpack(base64) {
  const bytes = atob(base64);
  const numbers = new Int32Array(bytes.length);
  let count = 0;
  let shift = 0;
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes.charCodeAt(i);
    numbers[count] |= (byte & 0x7f) << shift;
    shift += 7;
    if (byte < 0x80) {
      count++;
      shift = 0;
    }
  }
  return numbers.subarray(0, count);
}

/** The reverse of `pack_changes` in packing.py. */
function unpackChanges(base64) {
  let value = 0;
  return unpack(base64).map((change) => (value += (change >>> 1) ^ -(change & 1)));
}

/** The reverse of `pack_runs` in packing.py, for `size` numbers. */
function unpackRuns([packedValues, packedLengths], size) {
  const [values, lengths] = [unpackChanges(packedValues), unpack(packedLengths)];
  const numbers = new Int32Array(size);
  for (let run = 0, at = 0; run < values.length; run++) {
    for (const end = at + lengths[run]; at < end; at++) numbers[at] = values[run];
  }
  return numbers;
}

/** The reverse of `pack_lists` in packing.py. List `i` is the `items` from `starts[i]` up to `starts[i + 1]`. */
function unpackLists(base64, size) {
  const items = unpack(base64);
  const starts = new Int32Array(size + 1);
  for (let at = 0, kept = 0, list = 0; at < items.length; at++) {
    const packed = items[at];
    if (packed > 1) items[kept++] = (packed >> 1) - 1;
    if (packed & 1) starts[++list] = kept;
  }
  return { items, starts };
}
