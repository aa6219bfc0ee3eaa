import { serverClaims, type Condition } from "@ingot/api";
import { findCondition, timestamp } from "@ingot/kube";
import { assess, isPaused, ownerOf, recordsOf, type Machine } from "@ingot/lifecycle";

/** How one server is left for Sidero, which wipes whatever is accepted, unbound and not marked clean. */
export interface Handback {
  outcome: string;
  accepted: boolean;
  status: { inUse: boolean; isClean: boolean; conditions: Condition[] | undefined };
}

/** Without PXEBooted, Sidero boots a bound machine into its Environment. */
function pxeBootedOf({ server, binding }: Machine, now: Date): Condition | undefined {
  const { holder, installed } = recordsOf(server);
  const isDoubtful = holder && binding && (holder.server !== server.metadata.uid || holder.owner !== ownerOf(binding));
  const staysOnDisk = [
    installed,
    holder?.install,
    isDoubtful,
    binding?.spec.metalMachineRef.kind === serverClaims.kind,
  ].some(Boolean);
  const marked = { type: "PXEBooted", status: "True", lastTransitionTime: timestamp(now) } as const;
  return findCondition(server.status?.conditions, marked.type) ?? (staysOnDisk ? marked : undefined);
}

export function handbackOf(machine: Machine, now: Date): Handback {
  const { server, binding } = machine;
  const { accepted } = server.spec;
  if (binding) {
    const pxeBooted = pxeBootedOf(machine, now);
    return {
      outcome: `Stays bound to ${ownerOf(binding)}, and boots ${pxeBooted ? "as an installed machine" : "its Environment"}.`,
      accepted,
      status: { inUse: true, isClean: false, conditions: pxeBooted && [pxeBooted] },
    };
  }

  const { state } = assess(machine);
  // With no phase, the mark is Sidero's own or that of an earlier run of this command.
  const wasClean =
    state === "unverified" && !server.status?.phase && server.status?.isClean && !recordsOf(server).holder;
  // Sidero knows no pause, and would switch a clean machine off. It would give a kept disk to anyone, and then wipe it.
  const isClean = (state === "clean" || wasClean === true) && !isPaused(server) && !recordsOf(server).kept;
  const status = { inUse: false, isClean, conditions: undefined };
  if (isClean) return { outcome: "Stays clean and available.", accepted, status };
  const outcome = accepted ? "Is no longer accepted, or Sidero would wipe it." : "Stays unaccepted.";
  return { outcome: `${outcome} Accepting it under Sidero wipes it.`, accepted: false, status };
}
