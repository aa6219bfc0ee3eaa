import { lineFinder } from "../lines.ts";
import { ManifestError } from "./error.ts";
import { maxManifestBytes } from "./limits.ts";

const notText = "This is not UTF-8 text. Save the file as UTF-8.";

function decode(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const text = new TextDecoder(encoding).decode(bytes);
    throw new ManifestError(lineFinder(text)(text.indexOf("\ufffd")), notText);
  }
}

/** A file's text with LF line ends and no byte order mark, nor those that joining files leaves at line starts. */
export function decodeText(content: string | Uint8Array): string {
  if (Buffer.byteLength(content) > maxManifestBytes) {
    throw new ManifestError(1, `The text is larger than ${maxManifestBytes / 2 ** 20} MiB. Split it.`);
  }
  const text = (typeof content === "string" ? content : decode(content))
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=^|\n)\ufeff+/g, "");
  if (text.includes("\0")) throw new ManifestError(lineFinder(text)(text.indexOf("\0")), notText);
  return text;
}
