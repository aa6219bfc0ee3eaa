import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../agent.ts";
import { messageOf } from "../text.ts";

const MAX_PAUSE_MS = 3_600_000;

/**
 * Reports all ports in one call, once they have settled, and then whenever they change. Each report may cost a write,
 * and anybody on the segment can cause a change, so the pause between reports doubles.
 */
export async function reportLinks({ links, session, timing, log }: Agent, signal: AbortSignal): Promise<never> {
  let reported = JSON.stringify({ links: [], complete: false });
  let [pauseMs, notBefore] = [timing.lldpMs, 0];
  for (;;) {
    try {
      await links.settle(signal);
      const request = { links: links.known, complete: links.complete };
      if (JSON.stringify(request) !== reported && performance.now() >= notBefore) {
        // One try, because the next round has fresher facts to offer.
        await session.call((client, options) => client.reportLinks(request, options), signal, 1);
        reported = JSON.stringify(request);
        notBefore = performance.now() + pauseMs;
        pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS);
      }
    } catch (error) {
      signal.throwIfAborted();
      log(`Could not report links: ${messageOf(error)}`);
    }
    await sleep(timing.addressPollMs, undefined, { signal });
  }
}
