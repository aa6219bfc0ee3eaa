import {
  bootFromDiskMethods,
  defaultEnvironmentName,
  type BootFromDiskMethod,
  type Server,
  type ServerClass,
} from "@ingot/api";
import { attestationTerms } from "./attestation.ts";
import { isDueToInstall } from "./observe.ts";
import { recordsOf } from "./records.ts";
import { isReopened } from "./reopen.ts";
import { assess, awaitsImage, isOccupied, type Machine } from "./situation.ts";

/** `allocation` goes into the token that the machine is given. */
export type Boot =
  | { kind: "agent"; allocation: string }
  /** With `attested`, it may be told only to an agent that has met those terms. */
  | { kind: "environment"; name: string; allocation: string; attested?: string }
  | { kind: "disk"; method: BootFromDiskMethod }
  | { kind: "missing-class"; name: string };

export interface BootFacts {
  /** Undefined for a machine that has no Server yet. */
  machine: Machine | undefined;
  /** The class that the binding names, if it exists. */
  serverClass: ServerClass | undefined;
  /** The facts come from a cache that cannot vouch for them. */
  stale: boolean;
  /** The allocation whose install is said to have ended, which a cache that lags may not show yet. */
  heardInstalled?: string | undefined;
  defaultMethod: BootFromDiskMethod;
  observeOnly?: boolean;
  /** The answer can be sealed, so that only agent-api can read it. */
  canSeal?: boolean | undefined;
  now: Date;
}

/** What the machine should run next, before any name or method is looked up. */
export function bootTarget(machine: Machine): "agent" | "environment" | "disk" {
  const { state } = assess(machine);
  const hasImage = recordsOf(machine.server).holder?.install !== undefined;
  if (hasImage && (state === "provisioning" || state === "provisioned")) return awaitsImage(machine) ? "agent" : "disk";
  switch (state) {
    case "unaccepted": {
      // Withdrawing acceptance must not strand a running system at its next restart.
      const { holder, wipe } = recordsOf(machine.server);
      return (holder && !wipe) || isOccupied(machine) ? "disk" : "agent";
    }
    case "provisioning":
      return "environment";
    case "provisioned":
      return machine.server.spec.pxeBootAlways ? "environment" : "disk";
    case "held":
    case "released":
    case "restored":
    case "occupied":
      return "disk";
    case "accepted":
    case "unverified":
    case "blank":
    case "wiping":
    case "quarantined":
    case "clean":
    case "doubted":
    case "reserved":
    case "releasing":
      return "agent";
  }
}

/** Manifests written by Go programs carry empty strings for unset fields. */
function firstSet<T extends string>(...values: (T | "" | undefined)[]): T | undefined {
  return values.find((value): value is T => value !== undefined && value !== "");
}

/** The Environment for an owner that asked for `asked`, or for none. */
export function environmentName(
  asked: string | undefined,
  server: Server,
  serverClass: ServerClass | undefined,
): string {
  return (
    firstSet(asked, server.spec.environmentRef?.name, serverClass?.spec.environmentRef?.name) ?? defaultEnvironmentName
  );
}

/** The one answer to "what does this machine boot next?", for every route and service. */
export function decideBoot(facts: BootFacts): Boot {
  const { machine, serverClass, stale, heardInstalled, defaultMethod, observeOnly, now } = facts;
  if (!machine) return { kind: "agent", allocation: "" };
  const { server, binding } = machine;
  const allocation = recordsOf(server).holder?.allocation ?? "";
  const target = isReopened(machine, now) && !observeOnly ? "environment" : bootTarget(machine);
  if (target === "agent" && !(stale && awaitsImage(machine))) return { kind: "agent", allocation };

  // A stale cache may have missed the end of the install, and an installer run twice destroys the first one's work.
  const mayNotInstall = observeOnly || (heardInstalled === allocation && !server.spec.pxeBootAlways);
  if (target === "disk" || stale || (mayNotInstall && isDueToInstall(machine))) {
    const method = firstSet(server.spec.bootFromDiskMethod, serverClass?.spec.bootFromDiskMethod);
    // Sidero stored any word in a class, and took an unknown one for this.
    const known = bootFromDiskMethods.find((each) => each === (method ?? defaultMethod));
    return { kind: "disk", method: known ?? "ipxe-exit" };
  }

  const attested = attestationTerms(machine);
  if (attested && !facts.canSeal) return { kind: "agent", allocation };

  const asked = binding?.spec.environmentRef?.name;
  const className = binding?.spec.serverClassRef?.name;
  if (className && !serverClass && !firstSet(asked, server.spec.environmentRef?.name)) {
    return { kind: "missing-class", name: className };
  }
  return {
    kind: "environment",
    name: environmentName(asked, server, serverClass),
    allocation,
    ...(attested && { attested }),
  };
}
