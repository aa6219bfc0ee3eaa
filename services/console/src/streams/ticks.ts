import { setTimeout as sleep } from "node:timers/promises";

export interface Trigger {
  onChange(handler: () => void): () => void;
}

/** A stream speaks this often, so that proxies keep it, its page knows that it lives, and rights are checked again. */
const heartbeatMs = 15_000;
const leastGapMs = 200;
/** However busy the fleet, one stream gets about a tenth of the process's time. */
const gapsPerWork = 10;
const mostGapMs = 2000;

/**
 * Yields at once, then after changes, and in any case at each heartbeat, until the signal aborts.
 * It says whether the heartbeat is due. Changes that come while a reader is slow fall together.
 */
export async function* ticks(triggers: readonly Trigger[], signal: AbortSignal): AsyncGenerator<{ due: boolean }> {
  let changed = Promise.withResolvers<undefined>();
  const wake = (): void => changed.resolve(undefined);
  let due = true;
  const heart = setInterval(() => {
    due = true;
    wake();
  }, heartbeatMs);
  const subscriptions = triggers.map((trigger) => trigger.onChange(wake));
  signal.addEventListener("abort", wake);
  try {
    while (!signal.aborted) {
      const [tick, began] = [{ due }, performance.now()];
      [due, changed] = [false, Promise.withResolvers<undefined>()];
      yield tick;
      const gapMs = Math.min(Math.max((performance.now() - began) * gapsPerWork, leastGapMs), mostGapMs);
      await Promise.all([changed.promise, sleep(gapMs, undefined, { signal }).catch(() => undefined)]);
    }
  } finally {
    clearInterval(heart);
    signal.removeEventListener("abort", wake);
    for (const end of subscriptions) end();
  }
}
