import type { Server } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import { macsOf, type Holder } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";

/**
 * Whether a machine that has not fetched its config got as far as its Environment. Silence proves nothing, as NATS
 * may have been away: "no" takes a timeline that shows the power coming on, and then no boot.
 */
export async function bootedEnvironment(
  { timeline, log }: Context,
  server: Server,
  holder: Holder,
): Promise<"yes" | "no" | "unknown"> {
  const { name } = server.metadata;
  try {
    const events = await timeline.read({ server: name, macs: macsOf(server), since: new Date(holder.since) });
    const steps = events.map(({ step }) => step);
    if (steps.includes(Step.BOOTING_ENVIRONMENT)) return "yes";
    return steps.includes(Step.POWERED_ON) || steps.includes(Step.POWER_CYCLED) ? "no" : "unknown";
  } catch (error) {
    log.warn({ server: name, error: messageOf(error) }, "Cannot tell whether the machine booted; leaving it running");
    return "unknown";
  }
}
