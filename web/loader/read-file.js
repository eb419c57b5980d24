const STEP = 16 << 20;

/**
 * A whole file, as it would be extracted or else `decoded`, under the name that suits it. The
 * notes say how it differs from what the user may take it for.
 * @param {import("./loader.js").Loader} loader
 * @param {string} path
 * @param {{ decoded: boolean, progress?: (bytes: number) => void }} how
 */
export async function readFile(loader, path, { decoded, progress }) {
  const parts = [];
  for (let start = 0; ; start += STEP) {
    const span = { start, len: STEP };
    const { name, bytes, notes } = await loader.ask({ verb: "read", path, decoded, span });
    // A browser can keep blobs on disk.
    parts.push(new Blob([bytes]));
    if (bytes.length < STEP) return { file: new File(parts, name), notes };
    progress?.(start + STEP);
  }
}
