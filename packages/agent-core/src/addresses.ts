import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "./agent.ts";
import { selectInterfaces } from "./interfaces.ts";
import { messageOf } from "./text.ts";

/** Tells agent-api when an address comes or goes. The first ones travel with the inventory. */
export async function reportAddressChanges(agent: Agent, signal: AbortSignal): Promise<never> {
  const { host, session, timing, bootMac, log } = agent;
  let known: string | undefined;
  for (;;) {
    try {
      const interfaces = selectInterfaces(await host.interfaces(), bootMac).map(({ mac, addresses }) => ({
        mac,
        addresses: addresses.toSorted(),
      }));
      const current = JSON.stringify(interfaces);
      if (known !== undefined && current !== known) {
        // One try, because the next poll has fresher addresses to offer.
        await session.call((client, options) => client.reportAddresses({ interfaces }, options), signal, 1);
      }
      known = current;
    } catch (error) {
      signal.throwIfAborted();
      known ??= "";
      log(`Could not report addresses: ${messageOf(error)}`);
    }
    await sleep(timing.addressPollMs, undefined, { signal });
  }
}
