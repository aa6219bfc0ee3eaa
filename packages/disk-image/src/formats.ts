import { ImageError } from "./errors.ts";
import { readPartitionTable } from "./partition-table.ts";
import { readQcow2Header } from "./qcow2-header.ts";

export { headBytes } from "./partition-table.ts";

export const imageFormats = ["raw", "gzip", "xz", "zstd", "qcow2"] as const;
export type ImageFormat = (typeof imageFormats)[number];

const magics: [ImageFormat, RegExp][] = [
  ["gzip", /^1f8b08/],
  ["xz", /^fd377a585a00/],
  // pzstd begins with a skippable frame.
  ["zstd", /^(28b52ffd|5.2a4d18)/],
  ["qcow2", /^514649fb/],
];

export function formatOf(start: Buffer): ImageFormat {
  return magics.find(([, magic]) => magic.test(start.toString("hex", 0, 6)))?.[0] ?? "raw";
}

/** Why a file that starts with these `headBytes` is no image of this format, as far as that shows without unpacking. */
export function formatFault(start: Buffer, format: ImageFormat): string | undefined {
  const found = formatOf(start);
  if (found !== format) {
    return `The file is ${found === "raw" ? `not ${format}` : `${found}, not ${format}`}. Correct spec.format or spec.url.`;
  }
  try {
    if (format === "qcow2") readQcow2Header(start);
    if (format === "raw") readPartitionTable(start);
    return undefined;
  } catch (error) {
    if (error instanceof ImageError) return error.message;
    throw error;
  }
}
