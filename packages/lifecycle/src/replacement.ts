import type { Server } from "@ingot/api";
import { revokePermissions, whyNotAdoptable } from "./adoption.ts";
import { ownerKindIn, whyNotFor } from "./allocation.ts";
import { diskSerialsOf } from "./moved-disks.ts";
import { recordsOf, type Holder, type RecordChange } from "./records.ts";
import { hasOpenInstall, isHandedOut, ownerKindOf, type Machine } from "./situation.ts";

/** Why `next` cannot take over from `old`, whose holder this is. Undefined if it can. */
export function whyNotReplaceable(old: Machine, next: Machine, holder: Holder): string | undefined {
  const [oldName, nextName] = [old.server.metadata.name, next.server.metadata.name];
  const { wipe, released } = recordsOf(old.server);
  if (wipe ?? released) return `Server ${oldName} has been released, so there is no allocation to hand on.`;
  const { holder: other, clean, inspection } = recordsOf(next.server);
  if (other?.allocation === holder.allocation) return undefined;
  if (other) return `Server ${nextName} holds the data of ${other.owner}.`;
  if (clean && inspection?.found === undefined)
    return `Server ${nextName} has been wiped, so it has nothing of ${holder.owner}'s.`;
  const why = whyNotAdoptable(next) ?? whyNotFor(next, holder.owner.split("/")[0]);
  return why && `Server ${nextName} cannot take it. ${why}`;
}

export function sharesDisk(old: Server, next: Server): boolean {
  return diskSerialsOf(next).some((serial) => diskSerialsOf(old).includes(serial));
}

/** The records that give `next` the allocation. Like an adopted machine, it is never restarted for silence. */
export function recordReplacement(old: Machine, next: Server, holder: Holder): RecordChange {
  const { installed = null, terms = null, kept } = recordsOf(old.server);
  const isCopy = holder.server !== old.server.metadata.uid;
  return {
    ...revokePermissions,
    inspection: null,
    movedDisks: null,
    holder: {
      ...holder,
      // What was in doubt about the old Server's install stays in doubt, and leave to write its disks does not move.
      server: hasOpenInstall(old.server) ? "" : isCopy ? holder.server : next.metadata.uid,
      kind: !holder.kind && old.binding && isHandedOut(old) ? ownerKindOf(old.binding) : ownerKindIn(holder),
      replaces: holder.replaces ?? old.server.metadata.name,
      boot: "unknown",
      restarts: 0,
      adopted: undefined,
    },
    installed,
    terms,
    ...(kept && { kept }),
  };
}

/** What is left of the old Server's records, now that its disks are elsewhere. */
export const recordReplaced = {
  ...revokePermissions,
  holder: null,
  installed: null,
  terms: null,
} satisfies RecordChange;
