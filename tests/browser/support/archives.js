/** A U8 archive of these files, which all share one content. */
export function archiveOf(files, content) {
  const names = ["", ...files];
  const strings = Buffer.from(`${names.join("\0")}\0`);
  const data = 32 + 12 * names.length + strings.length;
  const words = [0x55aa382d, 32, data - 32, data, 0, 0, 0, 0, 1 << 24, 0, names.length];
  for (let at = 1, name = 1; at < names.length; name += names[at++].length + 1) {
    words.push(name, data, content.length);
  }
  return Buffer.concat([Buffer.from(new Uint32Array(words).buffer).swap32(), strings, content]);
}

/** A Yaz0 stream of nothing but literals. */
export function yaz0(bytes) {
  const header = Buffer.from("Yaz0".padEnd(16, "\0"));
  header.writeUInt32BE(bytes.length, 4);
  const parts = [header];
  for (let at = 0; at < bytes.length; at += 8) {
    parts.push(Buffer.from([0xff]), bytes.subarray(at, at + 8));
  }
  return Buffer.concat(parts);
}
