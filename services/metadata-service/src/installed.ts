import { writeRecords } from "@ingot/fleet";
import { type Client, isConflict } from "@ingot/kube";
import { finishInstall } from "@ingot/lifecycle";
import type { Caller } from "./gate.ts";
import { machineOf } from "./machine.ts";
import { Refusal } from "./refusal.ts";

const attempts = 8;

/** Records that the caller's machine is installed. Returns whether that was news. */
export async function recordInstalled(kube: Client, caller: Caller, signal: AbortSignal): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    const machine = await machineOf(kube, caller, signal);
    const change = caller.credential.kind === "token" && finishInstall(machine, caller.credential);
    if (!change) {
      throw new Refusal(
        "TokenStale",
        "This token is for an allocation that has ended. Boot the machine from the network to get a new one.",
      );
    }
    try {
      await writeRecords(kube, machine.server, change);
      return Object.keys(change).length > 0;
    } catch (error) {
      if (!isConflict(error) || attempt === attempts) throw error;
    }
  }
}
