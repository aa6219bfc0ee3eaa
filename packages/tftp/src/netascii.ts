const converted = new WeakMap<Buffer, Buffer>();

/** Escapes line ends so that a client in text mode, the default of some, ends up with the file's own bytes. */
export function toNetascii(file: Buffer): Buffer {
  let text = converted.get(file);
  if (!text) {
    text = Buffer.from(file.toString("latin1").replaceAll("\r", "\r\0").replaceAll("\n", "\r\n"), "latin1");
    converted.set(file, text);
  }
  return text;
}
