import { setTimeout as sleep } from "node:timers/promises";

/** Calls `attempt` until it stops throwing and returns its result. After `timeout` ms, rethrows the last error. */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  { timeout = 60_000 }: { timeout?: number } = {},
): Promise<T> {
  const deadline = performance.now() + timeout;
  for (let pause = 5; ; pause = Math.min(pause * 2, 200)) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() >= deadline) throw error;
    }
    await sleep(pause);
  }
}
