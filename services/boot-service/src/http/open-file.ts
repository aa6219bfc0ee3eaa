import { randomUUID } from "node:crypto";
import { fstatSync } from "node:fs";
import { open } from "node:fs/promises";

/** A file system stamps changes by a coarse clock, so two that are closer than this can look like one. */
const stampMs = 2000;

export interface OpenFile extends AsyncDisposable {
  size: number;
  /** For HTTP's ETag. */
  tag: string;
  /** Two open files with the same version have the same content. */
  version: string;
  /** Reads all of `bytes`. Rejects if the file has been written to since it was opened. */
  fill(bytes: Buffer, position: number): Promise<void>;
}

/** Undefined if there is no such file. */
export async function openFile(path: string, now = Date.now()): Promise<OpenFile | undefined> {
  await using undo = new AsyncDisposableStack();
  const handle = undo.use(
    await open(path).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }),
  );
  if (!handle) return undefined;
  const { dev, ino, size, mtimeMs, ctimeMs } = await handle.stat();
  undo.move();
  return {
    size,
    tag: `${size}-${mtimeMs}`,
    // No program can set ctime, so it also shows a copy that kept its source's mtime.
    version: Math.abs(now - ctimeMs) < stampMs ? randomUUID() : `${dev}:${ino}:${size}:${mtimeMs}:${ctimeMs}`,
    async fill(bytes, position) {
      let filled = 0;
      for (let last = Infinity; last > 0 && filled < bytes.length; filled += last) {
        last = (await handle.read(bytes, filled, bytes.length - filled, position + filled)).bytesRead;
      }
      // Not ctime here: that also changes when another file takes this one's name, which leaves this one whole.
      const after = fstatSync(handle.fd);
      if (filled < bytes.length || after.size !== size || after.mtimeMs !== mtimeMs) {
        throw new Error(`${path} was written to while it was being sent. Replace it by renaming a new file over it.`);
      }
    },
    [Symbol.asyncDispose]: () => handle.close(),
  };
}
