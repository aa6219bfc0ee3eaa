import { recordsOf, type RecordChange } from "./records.ts";
import { ownerOf, type Machine } from "./situation.ts";

export interface Adoption {
  /** The Server's UID, or empty if it is yet to be created. */
  uid: string;
  /** namespace/name */
  owner: string;
  kind: string;
  allocation: string;
  /** False for a machine that is still due to boot its Environment. */
  installed: boolean;
  tokenless: boolean;
}

/** Removes whatever allows a wipe or a hand-out. What warns of data stays. */
export const revokePermissions = {
  discovered: null,
  wipe: null,
  attempt: null,
  clean: null,
  doubt: null,
  released: null,
  action: null,
  wipeRequest: null,
} satisfies RecordChange;

/** The records of a machine that is running for an owner already. One write, so no cause to wipe outlasts it. */
export function recordAdoption(
  { uid, owner, kind, allocation, installed, tokenless }: Adoption,
  now: Date,
): RecordChange {
  return {
    ...revokePermissions,
    inspection: null,
    movedDisks: null,
    holder: {
      server: uid,
      allocation,
      owner,
      kind,
      // Nobody counted them, and the release's wipe must find at least this many.
      disks: 1,
      since: now.toISOString(),
      restarts: 0,
      // Ingot did not see it start, so silence is never a reason to restart it.
      boot: "unknown",
      adopted: true,
      tokenless: tokenless || undefined,
    },
    installed: installed ? { allocation } : null,
  };
}

/** Why a server cannot be given to an owner as it is. Undefined if it can. */
export function whyNotAdoptable({ server, binding }: Machine): string | undefined {
  if (binding) return `It is bound to ${ownerOf(binding)}.`;
  if (server.metadata.deletionTimestamp) return "It is being deleted.";
  if (recordsOf(server).wipe) return "A wipe of it has been ordered, and may have begun.";
  return undefined;
}
