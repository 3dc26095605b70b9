// Thumbnails come hundreds to a request. Other frames need decoding, so they come two at a time,
// which leaves the browser's few connections free for the session.
import { address, request } from "./link.js";

const BATCH = 128;
const MOST_KEPT = 6000;
const FRAMES_AT_ONCE = 2;

export const MOMENTS = [0.05, 0.35, 0.65, 0.95];

const thumbnails = new Map();
let wanted = [];

function dataAddress(bytes) {
  if (bytes.length === 0) return null;
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192));
  }
  return `data:image/jpeg;base64,${btoa(text)}`;
}

async function fetchBatch(batch) {
  const shots = batch.map(({ id }) => id).join("\n");
  try {
    const buffer = await (await request(address("thumbnails", { shots }))).arrayBuffer();
    let at = 0;
    for (const { resolve } of batch) {
      const size = new DataView(buffer).getUint32(at, true);
      resolve(dataAddress(new Uint8Array(buffer, at + 4, size)));
      at += 4 + size;
    }
  } catch {
    for (const { id, resolve } of batch) {
      thumbnails.delete(id);
      resolve(null);
    }
  }
}

function fetchWanted() {
  for (let at = 0; at < wanted.length; at += BATCH) fetchBatch(wanted.slice(at, at + BATCH));
  wanted = [];
}

// Resolves to the address of a shot's thumbnail, or to null.
export function thumbnail(id) {
  if (!thumbnails.has(id)) {
    if (thumbnails.size >= MOST_KEPT) thumbnails.delete(thumbnails.keys().next().value);
    if (wanted.length === 0) queueMicrotask(fetchWanted);
    thumbnails.set(id, new Promise((resolve) => wanted.push({ id, resolve })));
  }
  return thumbnails.get(id);
}

const waiting = [];
let loading = 0;

function loadNext() {
  while (loading < FRAMES_AT_ONCE && waiting.length > 0) {
    const { url, needed, resolve } = waiting.shift();
    if (!needed()) {
      resolve(null);
      continue;
    }
    loading++;
    const image = Object.assign(new Image(), { src: url });
    image
      .decode()
      .then(
        () => resolve(needed() ? url : null),
        () => resolve(null),
      )
      .finally(() => {
        loading--;
        loadNext();
      });
  }
}

// Resolves to the address of a frame once it is loaded; to null if it cannot be, or is not needed.
export function frame(query, needed, { urgent = false } = {}) {
  return new Promise((resolve) => {
    waiting[urgent ? "unshift" : "push"]({ url: address("frame", query), needed, resolve });
    loadNext();
  });
}
