import { decompress } from "./decompress.ts";
import { ImageError, invalid } from "./errors.ts";
import { formatOf, type ImageFormat } from "./formats.ts";
import { headBytes, readPartitionTable } from "./partition-table.ts";
import { indexQcow2, qcow2Head, qcow2Pieces } from "./qcow2.ts";
import { CheckedPass, type Piece, type Source } from "./source.ts";

export interface OpenImage extends AsyncDisposable {
  /** Its first MiB, not verified, to judge it by before anything is written. */
  head: Buffer;
  /** The disk that it stands for is at least this large. */
  leastBytes: number;
  /** Every byte of that disk once, in any order. Nothing is verified until this has ended without an error. */
  pieces: AsyncIterable<Piece>;
}

const remedies: Partial<Record<ImageFormat, string>> = {
  xz: "Pack it with xz --check=crc64, no filter, and a dictionary of at most 64 MiB.",
  zstd: "Pack it with zstd, with a window of at most 128 MiB.",
};

async function* inOrder(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Piece> {
  let offset = 0;
  for await (const data of bytes) {
    yield { offset, data };
    offset += data.length;
  }
}

async function* checked(pieces: AsyncIterable<Piece>, file: CheckedPass, format: ImageFormat): AsyncGenerator<Piece> {
  try {
    yield* pieces;
  } catch (error) {
    // Damage on the way is worth another try. A fault in the file as it was published is not.
    await file.verify();
    if (error instanceof ImageError) throw error;
    throw invalid(
      `The file cannot be unpacked as ${format}: ${(error as Error).message}. ${remedies[format] ?? "Pack it again."}`,
    );
  }
  await file.verify();
}

/** Reads just enough to tell the image's size. `checksum` is ALGORITHM:HEX, of the file as it is published. */
export async function openImage(source: Source, format: ImageFormat, checksum: string): Promise<OpenImage> {
  const index = format === "qcow2" ? await indexQcow2(source) : undefined;
  const file = new CheckedPass(source, checksum);
  const unpacked = index ? qcow2Pieces(index, file) : inOrder(decompress(file, format as "raw"));
  const rest = checked(unpacked, file, format);
  const early: Piece[] = [];
  const image = {
    pieces: (async function* () {
      yield* early.splice(0);
      yield* rest;
    })(),
    async [Symbol.asyncDispose]() {
      await rest.return(undefined);
      await file[Symbol.asyncDispose]();
    },
  };
  if (index) return { ...image, head: await qcow2Head(index, source), leastBytes: index.header.sizeBytes };

  try {
    const head = Buffer.alloc(headBytes);
    for (let filled = 0; filled < headBytes;) {
      const next = await rest.next();
      if (next.done || !("data" in next.value)) break;
      early.push(next.value);
      head.set(next.value.data.subarray(0, headBytes - filled), filled);
      filled += next.value.data.length;
    }
    if (formatOf(head) === "qcow2") {
      throw invalid(`The file is a qcow2 inside ${format}. Unpack it, and publish that with the format qcow2.`);
    }
    return { ...image, head, leastBytes: readPartitionTable(head).leastBytes };
  } catch (error) {
    await image[Symbol.asyncDispose]();
    throw error;
  }
}
