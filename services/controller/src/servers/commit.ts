import type { Server } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import { describeCause, type Transition } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";

/** Writes a change to a Server's records, and tells people. Routine steps go to the timeline, not to Events. */
export async function commit(context: Context, seen: Server, { change, outcome }: Transition): Promise<void> {
  const { kube, log, recorder, timeline } = context;
  await writeRecords(kube, seen, change);
  const server = seen.metadata.name;
  if (outcome.kind !== "noted") log.info({ server, ...outcome }, "Server changed");

  switch (outcome.kind) {
    case "wipe-ordered":
      timeline.publish({ server, step: Step.WIPE_ORDERED, detail: describeCause(outcome.cause) });
      // The first wipe is part of every machine's arrival. Any later one destroys what someone may come looking for.
      if (outcome.cause === "Released" || outcome.cause === "Requested") {
        recorder.normal(seen, "Server Wipe", describeCause(outcome.cause));
      }
      return;
    case "handed-out":
      timeline.publish({ server, step: Step.CLAIMED, detail: outcome.owner, allocation: outcome.allocation });
      recorder.normal(seen, "Server Allocation", `Handed to ${outcome.owner}.`);
      return;
    case "quarantined":
    case "refused":
      recorder.warning(seen, "Server Wipe", outcome.message);
      return;
    case "reimage-ordered":
      timeline.publish({ server, step: Step.REIMAGE_ORDERED, detail: outcome.message });
      recorder.normal(seen, "Server Wipe", outcome.message);
      return;
    case "given-up":
    case "restarted":
    case "doubted":
      recorder.warning(seen, "Server Management", outcome.message);
      return;
    case "reopened":
    case "reopen-expired":
      timeline.publish({ server, step: Step.CONFIG_REOPENED, detail: outcome.message });
      recorder.normal(seen, "Server Config", outcome.message);
      return;
    case "action-taken":
      timeline.publish({ server, step: Step.ACTION, detail: outcome.message });
      recorder.normal(seen, "Server Management", outcome.message);
      return;
    case "action-failed":
      timeline.publish({ server, step: Step.ACTION, detail: outcome.message, warning: true });
      recorder.warning(seen, "Server Management", outcome.message);
      return;
    case "wipe-deferred":
    case "taken-back":
      recorder.normal(seen, "Server Allocation", outcome.message);
      return;
    case "reopen-refused":
      recorder.warning(seen, "Server Config", outcome.message);
      return;
    case "noted":
      return;
  }
}
