import { writeRecords } from "@ingot/fleet";
import { type Client, retryingConflicts } from "@ingot/kube";
import { finishInstall } from "@ingot/lifecycle";
import type { Caller } from "./gate.ts";
import { machineOf } from "./machine.ts";
import { Refusal } from "./refusal.ts";

/** Records that the caller's machine is installed. Returns whether that was news. */
export function recordInstalled(kube: Client, caller: Caller, signal: AbortSignal): Promise<boolean> {
  return retryingConflicts(async () => {
    const machine = await machineOf(kube, caller, signal);
    const change = caller.credential.kind === "token" && finishInstall(machine, caller.credential);
    if (!change) {
      throw new Refusal(
        "TokenStale",
        "This token is for an allocation that has ended. Boot the machine from the network to get a new one.",
      );
    }
    await writeRecords(kube, machine.server, change);
    return Object.keys(change).length > 0;
  });
}
