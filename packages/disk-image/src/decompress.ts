import { pipeline, Readable } from "node:stream";
import { constants, createGunzip, createZstdDecompress } from "node:zlib";
import xz from "xz-decompress";
import type { ImageFormat } from "./formats.ts";
import { cutAtFrames } from "./zstd-frames.ts";

/** Large enough for the kernel to give each huge pages, which spares a fault for every 4 KiB. */
const chunkSize = 8 * 1024 * 1024;
/** 128 MiB, which is what `zstd --long` takes. */
const maxWindowLog = 27;

/** The unpacked bytes, in bounded memory. */
export function decompress(
  file: AsyncIterable<Uint8Array>,
  format: Exclude<ImageFormat, "qcow2">,
): AsyncIterable<Uint8Array> {
  if (format === "raw") return file;
  if (format === "xz") return new xz.XzReadableStream(ReadableStream.from(file));
  const decoder =
    format === "gzip"
      ? createGunzip({ chunkSize })
      : createZstdDecompress({ chunkSize, params: { [constants.ZSTD_d_windowLogMax]: maxWindowLog } });
  // A failure reaches whoever reads the decoder.
  return pipeline(
    Readable.from(format === "zstd" ? cutAtFrames(file) : file, { highWaterMark: 1 }),
    decoder,
    () => undefined,
  );
}
