import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "@ingot/local-cluster";

/** A ceiling for one boot under software emulation on a busy machine. On an idle one it takes about a minute. */
const BOOT_CEILING_MS = 10 * 60_000;
const PAUSE_MS = 1000;

/** Waits for something that takes a boot. It asks rarely, to leave the processor to the machine. */
export function afterBoot<T>(attempt: () => T | Promise<T>): Promise<T> {
  return eventually(
    async () => {
      try {
        return await attempt();
      } catch (error) {
        await sleep(PAUSE_MS);
        throw error;
      }
    },
    { timeout: BOOT_CEILING_MS },
  );
}

/** Waits for something that takes seconds when the machine is idle. */
export function soon<T>(attempt: () => T | Promise<T>): Promise<T> {
  return eventually(attempt, { timeout: BOOT_CEILING_MS });
}

/**
 * Wraps the bodies of tests that each go on from the one before. Once one has failed the rest fail at once,
 * instead of each waiting out its ceiling.
 */
export function story(): (body: () => Promise<void>) => () => Promise<void> {
  let unfinished = false;
  return (body) => async () => {
    if (unfinished) throw new Error("Not run, because an earlier step failed.");
    unfinished = true;
    await body();
    unfinished = false;
  };
}
