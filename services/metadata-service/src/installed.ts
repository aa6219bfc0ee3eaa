import { writeRecords } from "@ingot/fleet";
import { type Client, retryingConflicts } from "@ingot/kube";
import { finishInstall, type Machine, markBooted, type RecordChange, recordsOf } from "@ingot/lifecycle";
import type { Caller } from "./gate.ts";
import { machineOf } from "./machine.ts";
import { Refusal } from "./refusal.ts";

function changeFor(machine: Machine, { credential }: Caller): RecordChange | undefined {
  if (credential.kind === "report") return markBooted(machine, credential.install);
  return credential.kind === "token" ? finishInstall(machine, credential) : undefined;
}

/** Records that the caller's machine is installed. Returns its allocation if that was news. */
export function recordInstalled(kube: Client, caller: Caller, signal: AbortSignal): Promise<string | undefined> {
  return retryingConflicts(async () => {
    const machine = await machineOf(kube, caller, signal);
    const change = changeFor(machine, caller);
    if (!change) {
      throw new Refusal(
        "TokenStale",
        "This token is for an allocation that has ended. Boot the machine from the network to get a new one.",
      );
    }
    await writeRecords(kube, machine.server, change);
    return Object.keys(change).length > 0 ? recordsOf(machine.server).holder?.allocation : undefined;
  });
}
