import { createHash } from "node:crypto";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Takes the lock called `name`, or returns undefined if it is held. The lock is an abstract unix socket:
 * the kernel frees it when its process dies, so none is ever stale. It spans one network namespace.
 */
export function tryLock(name: string): Promise<AsyncDisposable | undefined> {
  const address = `\0ingot-${createHash("sha256").update(name).digest("hex")}`;
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EADDRINUSE") resolve(undefined);
      else reject(error);
    });
    server.listen(address, () => resolve(server));
  });
}

/** Takes the lock called `name`, calling `onWait` once if it has to wait for it. */
export async function lock(name: string, onWait?: () => void): Promise<AsyncDisposable> {
  for (let first = true; ; first = false) {
    const held = await tryLock(name);
    if (held) return held;
    if (first) onWait?.();
    await sleep(100);
  }
}

/** Makes sure that only one server at a time keeps its state in `dir`. */
export async function lockState(dir: string): Promise<AsyncDisposable> {
  const held = await tryLock(dir);
  if (!held) throw new Error(`${dir} is in use by another run. Stop that run, or choose another folder.`);
  return held;
}
