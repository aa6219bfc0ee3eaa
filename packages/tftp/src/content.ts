import { type FileHandle, open } from "node:fs/promises";

/** More than the largest window, so that a window is always sent from one piece. */
const PIECE_BYTES = 64 << 10;

/** A file, of which one piece is in memory. */
export interface Content {
  readonly size: number;
  /** The bytes in memory, and where in the file they start. */
  readonly piece: { start: number; bytes: Buffer };
  /** Moves the piece to `start`. */
  load(start: number): Promise<void>;
  close(): void;
}

export function inMemory(bytes: Buffer): Content {
  return { size: bytes.length, piece: { start: 0, bytes }, load: () => Promise.resolve(), close: () => undefined };
}

/** For one transfer of a file on disk. It stays the same file even if its name is given to another. */
export async function streamedFile(path: string): Promise<Content> {
  const file = await open(path);
  try {
    return new StreamedFile(file, (await file.stat()).size);
  } catch (error) {
    await file.close();
    throw error;
  }
}

class StreamedFile implements Content {
  readonly size: number;
  piece = { start: 0, bytes: Buffer.alloc(0) };
  readonly #file: FileHandle;

  constructor(file: FileHandle, size: number) {
    this.#file = file;
    this.size = size;
  }

  async load(start: number): Promise<void> {
    const bytes = Buffer.allocUnsafeSlow(Math.min(PIECE_BYTES, this.size - start));
    const { bytesRead } = await this.#file.read(bytes, 0, bytes.length, start);
    // A short block would tell the client that it has the whole file.
    if (bytesRead < bytes.length) throw new Error("The file has shrunk.");
    this.piece = { start, bytes };
  }

  close(): void {
    this.#file.close().catch(() => undefined);
  }
}
