import type { Server } from "@ingot/api";
import { timeOf } from "@ingot/events";
import { messageOf } from "@ingot/kube";
import { macsOf, type BootEvidence, type Holder } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";

/**
 * Whether a machine that has not fetched its config got as far as its Environment. Silence proves nothing, as NATS
 * may have been away: a restart takes a timeline that shows the power coming on, and then no boot.
 */
export async function bootedEnvironment(
  { timeline, log }: Context,
  server: Server,
  holder: Holder,
): Promise<BootEvidence> {
  const { name } = server.metadata;
  try {
    const events = await timeline.read({ server: name, macs: macsOf(server), since: new Date(holder.since) });
    if (events.some(({ step }) => step === Step.BOOTING_ENVIRONMENT)) return "seen";
    const powered = events.find(({ step }) => step === Step.POWERED_ON || step === Step.POWER_CYCLED);
    return powered ? { poweredAt: new Date(timeOf(powered)) } : "unknown";
  } catch (error) {
    log.warn({ server: name, error: messageOf(error) }, "Cannot tell whether the machine booted; leaving it running");
    return "unknown";
  }
}
