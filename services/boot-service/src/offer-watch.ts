import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { type Part, RateLimiter } from "@ingot/service";
import type { Context } from "./context.ts";
import { bootedAnyway, judge, type Offer } from "./offers.ts";

const reports = {
  "program-not-fetched":
    "The machine was offered iPXE and did not come for it. Check that a DHCP server gives it an address, " +
    "and that it reaches boot-service's UDP ports 4011 and 69. If its firmware ignores proxy offers, " +
    "give it a reservation in a Subnet, or have your DHCP server name the boot file.",
  "script-not-fetched":
    "The machine has iPXE, which never asked what to boot. Check its console, that iPXE gets an address too, " +
    "and that it reaches boot-service's HTTP port.",
};

const grubNeverAsked =
  "The machine has shim and GRUB, which never asked what to boot. GRUB heeds no DHCP proxy: have your DHCP server " +
  "name boot-service as the next server, or make a Subnet. Then restart the machine.";

/** An offer is stamped after it is sent, and replicas' clocks differ. */
const slackMs = 5000;

/** Reports offers that no machine came for. It reads one timeline at a time, so a flood of them costs NATS little. */
export function offerWatch({ offers, tries, timeline, fleet, metrics, log, publish }: Context): Part {
  const stopping = new AbortController();
  // The metric and the timelines have them all. Made-up MACs must not fill the log, or hide known machines in it.
  const warnings = new RateLimiter({ perSecond: 0.1, burst: 100 });

  async function settle({ mac, uuid, stage, offeredAt }: Offer): Promise<void> {
    const match = fleet.identify({ uuid, macs: [mac] });
    const server = match.kind === "known" ? match.server.metadata.name : undefined;
    const macs = [mac, ...(match.kind === "known" ? macsOf(match.server) : [])];
    const query = { server: server ?? "", macs, since: new Date(offeredAt - slackMs) };
    const events = await (timeline.counts().connected ? timeline.read(query) : Promise.resolve([])).catch(
      (error: unknown) => {
        log.debug({ mac, error: messageOf(error) }, "Cannot check an offer against the timeline");
        return [];
      },
    );
    const outcome = judge(
      stage,
      events.filter((event) => event.server || event.mac === mac),
    );
    if (outcome === "fetched") tries.answered(mac);
    else if (outcome !== "unconfirmed" && stage === "script") tries.silenceConfirmed(mac);
    if (!outcome) return;
    metrics.offers.inc({ outcome });
    if (outcome === "fetched" || outcome === "unconfirmed" || bootedAnyway(events)) {
      log.debug({ mac, server, outcome }, "A machine that was offered a boot did not come to this replica");
      return;
    }
    const detail =
      outcome === "script-not-fetched" && tries.lastOf(mac) === "grub-silent" ? grubNeverAsked : reports[outcome];
    if (warnings.allow(server === undefined ? "unknown" : "known")) log.warn({ mac, server }, detail);
    publish({ step: Step.OFFER_NOT_FETCHED, mac, server, detail, warning: true });
  }

  async function watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const offer = offers.takeDue();
      // Replicas that heard the same broadcast look at different moments, so that one sees the other's report.
      await (offer ? settle(offer) : sleep(Math.random() * 2000, undefined, { signal }).catch(() => undefined));
    }
  }

  return { name: "the watch on offers", start: () => void watch(stopping.signal), stop: () => stopping.abort() };
}
