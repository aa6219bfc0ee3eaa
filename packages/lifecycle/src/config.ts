import { annotations } from "@ingot/api";
import { isAttested, needsAttestation } from "./attestation.ts";
import { bootTarget } from "./boot.ts";
import { recordsOf, type RecordChange } from "./records.ts";
import { closeReopened, isReopened } from "./reopen.ts";
import { allocationOf, assess, awaitsImage, isHandedOut, isTokenless, type Machine } from "./situation.ts";

/** What a config token says. */
export interface Grant {
  uid: string;
  allocation: string;
}

/** What a machine shows for its config. */
export type Credential =
  | ({ kind: "token"; attested?: string | undefined } & Grant)
  /** A token that cannot be verified. It shows only that its bearer knows the allocation's id. */
  | { kind: "old-token"; allocation: string }
  | { kind: "uuid" };

export type ConfigAccess =
  | { kind: "open" }
  | { kind: "needs-token" }
  | { kind: "unbound"; message: string }
  /** The token is for another object of this name, or an allocation that has ended. */
  | { kind: "stale"; message: string }
  /** The token is current, but the machine has no business installing. */
  | { kind: "closed"; message: string };

const installedMessage =
  "This machine is installed, so its config is no longer served. " +
  `If it was reset, set its Server's annotation ${annotations.reopenConfig} to its status.reopenCode.`;

function isCurrent(machine: Machine, grant: Grant): boolean {
  const { server, binding } = machine;
  if (!binding || grant.uid !== server.metadata.uid || grant.allocation !== allocationOf(binding)) return false;
  return isHandedOut(machine) && !recordsOf(server).wipe;
}

/**
 * Whether the machine may have its config. With a token it may exactly while it is due to boot its Environment,
 * or to have its Image written. `open` serves every bound machine, whatever it shows.
 */
export function decideConfig(
  machine: Machine,
  credential: Credential,
  { now, open }: { now: Date; open: boolean },
): ConfigAccess {
  const { holder, wipe } = recordsOf(machine.server);
  if (needsAttestation(machine) && !(credential.kind === "token" && isAttested(machine, credential.attested))) {
    const message = "This machine must be attested to get its config. Boot it from the network, into the agent.";
    return credential.kind === "uuid" ? { kind: "needs-token" } : { kind: "closed", message };
  }
  if (open && !needsAttestation(machine)) {
    const message = "This machine is not allocated, so it has no config. Claim it, or give it to a MetalMachine.";
    return machine.binding && !wipe ? { kind: "open" } : { kind: "unbound", message };
  }
  if (isTokenless(machine) && !needsAttestation(machine)) return { kind: "open" };
  if (credential.kind === "uuid") return { kind: "needs-token" };

  // The UID is not compared: a node keeps its first token through a move or a restore.
  const isHolders = credential.allocation === holder?.allocation;
  if (isHolders && isReopened(machine, now)) return { kind: "open" };
  if (credential.kind === "old-token") return { kind: "closed", message: installedMessage };

  if (!isCurrent(machine, credential)) {
    return {
      kind: "stale",
      message: "This token is for an allocation that has ended. Boot the machine from the network to get a new one.",
    };
  }
  if (bootTarget(machine) === "environment" || awaitsImage(machine)) return { kind: "open" };
  return {
    kind: "closed",
    message:
      assess(machine).state === "provisioned"
        ? installedMessage
        : "This machine is not due to be installed. Its Server's Ready condition says why.",
  };
}

/** Until an Image is about to be bootable, any word of a running system is about the one that it replaces. */
export function mayBeRunning(machine: Machine): boolean {
  return !awaitsImage(machine) || recordsOf(machine.server).installing?.sealing === true;
}

/** The change that marks the machine installed: empty if it is marked already, undefined if the grant is stale. */
export function markInstalled(machine: Machine, grant: Grant): RecordChange | undefined {
  if (!isCurrent(machine, grant) || !mayBeRunning(machine)) return undefined;
  return recordsOf(machine.server).installed ? {} : { installed: { allocation: grant.allocation } };
}

/** As `markInstalled`, for a report token. `install` names one install of an Image, or else the allocation. */
export function markBooted(machine: Machine, install: string): RecordChange | undefined {
  const { holder, installed, wipe } = recordsOf(machine.server);
  if (!holder || (holder.install?.id ?? holder.allocation) !== install || !isHandedOut(machine) || wipe)
    return undefined;
  return { ...(!installed && { installed: { allocation: holder.allocation } }), ...closeReopened(machine) };
}

/**
 * As `markInstalled`, for the machine's own word that an install has just ended, which also closes a reopened config.
 * A Node or an annotation may date from the install before the reset, so those do not.
 */
export function finishInstall(machine: Machine, grant: Grant): RecordChange | undefined {
  const change = markInstalled(machine, grant);
  return change && { ...change, ...closeReopened(machine) };
}
