/* exported receive, load, unpack, unpackChanges */
"use strict";

const FILES_URL = new URL(".", document.currentScript.src);
const KEPT_FILES = 500;
const loadedFiles = new Map();

/** Every data file is a script that calls this: a page opened from disk may not fetch. */
function receive(data) {
  document.currentScript.data = data;
}

/** The content of a data file. Recently used files are kept; a failed one is tried again. */
function load(name) {
  const content = loadedFiles.get(name) ?? runScript(name);
  loadedFiles.delete(name);
  loadedFiles.set(name, content);
  if (loadedFiles.size > KEPT_FILES) loadedFiles.delete(loadedFiles.keys().next().value);
  return content;
}

function runScript(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(name, FILES_URL);
    script.onload = script.onerror = () => {
      script.remove();
      if (script.data) return resolve(script.data);
      loadedFiles.delete(name);
      reject(new Error(`${name} could not be loaded`));
    };
    document.head.append(script);
  });
}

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
