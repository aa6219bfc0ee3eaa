import { bootTarget } from "./boot.ts";
import { recordsOf, type RecordChange } from "./records.ts";
import { allocationOf, assess, isHandedOut, type Machine } from "./situation.ts";

/** What a config token says. */
export interface Grant {
  uid: string;
  allocation: string;
}

export type ConfigAccess =
  | { kind: "open" }
  /** The token is for another object of this name, or an allocation that has ended. */
  | { kind: "stale"; message: string }
  /** The token is current, but the machine has no business installing. */
  | { kind: "closed"; message: string };

function isCurrent(machine: Machine, grant: Grant): boolean {
  const { server, binding } = machine;
  if (!binding || grant.uid !== server.metadata.uid || grant.allocation !== allocationOf(binding)) return false;
  return isHandedOut(machine) && !recordsOf(server).wipe;
}

/** Whether a token's bearer may have the config. It is open exactly while the machine is due to boot its Environment. */
export function decideConfig(machine: Machine, grant: Grant): ConfigAccess {
  if (!isCurrent(machine, grant)) {
    return {
      kind: "stale",
      message: "This token is for an allocation that has ended. Boot the machine from the network to get a new one.",
    };
  }
  if (bootTarget(machine) === "environment") return { kind: "open" };
  return {
    kind: "closed",
    message:
      assess(machine).state === "provisioned"
        ? "This machine is installed, so its config is no longer served. Delete the claim and make another to reinstall."
        : "This machine is not due to be installed. Its Server's Ready condition says why.",
  };
}

/** The change that marks the machine installed: empty if it is marked already, undefined if the grant is stale. */
export function markInstalled(machine: Machine, grant: Grant): RecordChange | undefined {
  if (!isCurrent(machine, grant)) return undefined;
  return recordsOf(machine.server).installed ? {} : { installed: { allocation: grant.allocation } };
}
