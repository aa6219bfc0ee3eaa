import { setTimeout as sleep } from "node:timers/promises";

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [20, 5000];

/** Yields at once, and then after pauses that grow, since an erase may take a second or a day. */
export async function* polls(signal: AbortSignal): AsyncGenerator<number> {
  const start = performance.now();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    yield performance.now() - start;
    await sleep(pauseMs, undefined, { signal });
  }
}

/** Calls `look` with the time gone by, now and then, until `work` ends. A look that fails ends only the looking. */
export async function watching<T>(work: Promise<T>, look: (elapsedMs: number) => Promise<void> | void): Promise<T> {
  const ended = new AbortController();
  const looking = (async () => {
    for await (const elapsedMs of polls(ended.signal)) await look(elapsedMs);
  })().catch(() => undefined);
  try {
    return await work;
  } finally {
    ended.abort();
    await looking;
  }
}
