// A file on a server, read by Range requests. Only a worker may block on one.

/** A request costs a round trip, so neighbouring small reads share one. */
const BLOCK = 256 << 10;
const BLOCKS_KEPT = 16;
/** From a server that ignores Range, no more than this is downloaded. */
const MOST_WHOLE = 64 << 20;

export class RemoteFile {
  /** @type {Map<number, Uint8Array>} */ #blocks = new Map();
  #url;

  /**
   * @param {string} url
   * @param {number} size
   */
  constructor(url, size) {
    this.#url = url;
    this.size = size;
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  read(start, length) {
    const first = start - (start % BLOCK);
    if (start + length > first + BLOCK) return this.#fetch(start, length);
    const block = this.#blocks.get(first) ?? this.#fetch(first, Math.min(BLOCK, this.size - first));
    this.#blocks.delete(first);
    this.#blocks.set(first, block);
    if (this.#blocks.size > BLOCKS_KEPT) this.#blocks.delete([...this.#blocks.keys()][0]);
    return block.subarray(start - first, start - first + length);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  #fetch(start, length) {
    if (length === 0) return new Uint8Array();
    const request = new XMLHttpRequest();
    request.open("GET", this.#url, false);
    request.responseType = "arraybuffer";
    request.setRequestHeader("Range", `bytes=${start}-${start + length - 1}`);
    try {
      request.send();
    } catch {
      throw new Error("the server can no longer be reached");
    }
    if (request.status !== 206) {
      throw new Error(`the server answered a Range request with status ${request.status}`);
    }
    return new Uint8Array(request.response);
  }
}

/**
 * @param {string} url
 * @returns {Promise<RemoteFile | Blob>}
 */
export async function openRemote(url) {
  const asking = new AbortController();
  const response = await fetch(url, {
    headers: { Range: "bytes=0-" },
    // A cache would make later ranges wait for this one.
    cache: "no-store",
    referrerPolicy: "no-referrer",
    signal: asking.signal,
  }).catch(() => {
    throw new Error("the server cannot be reached, or does not let other sites read it (CORS)");
  });
  try {
    // No range fits an empty file.
    if (response.status === 416) return new Blob();
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    // Another origin shows Content-Range only if it chooses to.
    const total = response.headers.get("content-range")?.split("/")[1];
    const size = Number(total ?? response.headers.get("content-length") ?? Number.NaN);
    const hasRanges = response.status === 206 && Number.isSafeInteger(size);
    return hasRanges ? new RemoteFile(response.url, size) : await whole(response, size);
  } finally {
    asking.abort();
  }
}

/**
 * @param {Response} response
 * @param {number} promised
 */
async function whole(response, promised) {
  const parts = [];
  const reader = response.body?.getReader();
  for (let size = 0; reader && Math.max(size, promised || 0) <= MOST_WHOLE; ) {
    const { value, done } = await reader.read();
    if (done) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  throw new Error(
    `the server ignores Range requests, and the file is over the limit of ${MOST_WHOLE >> 20} MiB ` +
      "for one that must be fetched whole; download it and open it from disk",
  );
}
