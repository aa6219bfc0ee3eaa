import { Step } from "@ingot/proto";
import { NotYet, PowerFault } from "./fault.ts";
import { permitFor, publish, type Job } from "./job.ts";
import type { PowerSwitch } from "./power-switch.ts";

/**
 * Takes a graceful shutdown one step further. It can last minutes, so each visit reads the power once and leaves.
 * The power is never cut: only the operator knows whether the data can bear that.
 */
export async function shutDown(job: Job, power: PowerSwitch, number: number): Promise<void> {
  const { station } = job;
  const timeoutMs = job.context.flags.shutdownTimeout;
  const begun = station.shutdown?.number === number ? station.shutdown : undefined;
  if (power.lastRead === "off") {
    if (begun) publish(job, Step.POWERED_OFF, "Shut down by its operating system");
    return;
  }

  const waitedMs = begun ? performance.now() - begun.since : 0;
  // A BMC may say yes and do nothing, and a system that is still starting misses the button.
  const asks = begun?.asks ?? 0;
  const isDue = power.lastRead === "on" && (asks === 0 || (asks === 1 && waitedMs >= timeoutMs / 2));
  if (waitedMs >= timeoutMs && !isDue) {
    throw new PowerFault(
      "ShutdownTimedOut",
      `The machine was asked to shut down, and still has power after ${Math.round(timeoutMs / 1000)} s. ` +
        "It is left as it is. Look at its console, or cut the power with the action power-off.",
    );
  }
  if (isDue) await power.command(permitFor(job), (bmc) => bmc.shutDown());
  station.shutdown = { number, since: begun?.since ?? performance.now(), asks: asks + Number(isDue) };
  throw new NotYet(Math.min(Math.max(waitedMs / 4, 250), 5000));
}
