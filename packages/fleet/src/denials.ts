import type { Timeline } from "@ingot/events";
import { type Client, type Log, retryingConflicts } from "@ingot/kube";
import { type Denial, recordDenial } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { readMachine, writeRecords } from "./fleet.ts";

/** Shows on a Server, and on its timeline, why a request in its name was refused. A repeat writes nothing. */
export function noteDenial(
  { kube, timeline, log }: { kube: Client; timeline: Timeline; log: Log },
  server: string,
  denial: Denial,
): Promise<void> {
  const { reason, message } = denial;
  return retryingConflicts(async () => {
    const machine = await readMachine(kube, server);
    const change = machine && recordDenial(machine.server, denial, new Date());
    if (!machine || !change?.denial) return;
    await writeRecords(kube, machine.server, change);
    timeline.publish({ server, step: Step.REQUEST_REFUSED, detail: `${reason}: ${message}`, warning: true });
    log.warn({ server, reason }, message);
  });
}
