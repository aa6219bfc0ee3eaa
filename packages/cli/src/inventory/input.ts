import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";

export const limits = {
  mebibytes: 32,
  rows: 20_000,
  lines: 1_100_000,
  columns: 256,
  titleLines: 100,
  cell: 8192,
} as const;

export function tooManyRows(): Error {
  return new Error(`The file has more than ${limits.rows.toLocaleString("en-US")} machines. Split it.`);
}

const unreadable: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  EISDIR: "it is a folder. Name a CSV file.",
  EACCES: "you may not read it. Check its permissions.",
};

/** `-` is stdin. It stops at the limit, so a device or an endless pipe cannot fill the memory. */
export async function readInput(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === "-" ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limits.mebibytes * 2 ** 20) throw new Error(`it is larger than ${limits.mebibytes} MiB. Split it.`);
      chunks.push(chunk);
    }
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${file === "-" ? "stdin" : file}: ${unreadable[code] ?? message}`, { cause });
  }
  return Buffer.concat(chunks);
}

function encodingOf(bytes: Buffer): string {
  const start = bytes.toString("hex", 0, 2);
  if (start === "fffe" || /^(?!00)..00$/.test(start)) return "utf-16le";
  if (start === "feff" || /^00(?!00)..$/.test(start)) return "utf-16be";
  // What Excel's plain "CSV" is in western Europe and the Americas.
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** The text, with every line ending as \n. */
export function decode(bytes: Buffer): string {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.includes("\0")) {
    throw new Error('This is not text: it may be a workbook (.xlsx, .xls or .ods). Save its sheet as "CSV UTF-8".');
  }
  return text.replace(/\r\r?\n|\r/g, "\n");
}
