import { annotations, serverBindings } from "@ingot/api";
import { readMachine, writeRecords } from "@ingot/fleet";
import { sameJson } from "@ingot/kube";
import { assess, explain, holdsDataOf, isOccupied, markInstalled, ownerOf, recordsOf, runsOn } from "@ingot/lifecycle";
import { reviseInstall } from "@ingot/lifecycle";
import type { Choice, Claimant, Machine } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";
import { claimFields, claimLabels, createBinding, isBindingOf } from "./binding.ts";
import { recordChoice } from "./choose.ts";
import { wantedOn } from "./images.ts";
import { type ClaimKind, type Obstacle } from "./kind.ts";

type Standing =
  | { kind: "held"; machine: Machine }
  | { kind: "waiting"; obstacle: Obstacle }
  /** The server holds the claim's data, but the binding is gone: deleted by hand, or left out of a backup. */
  | { kind: "unbound"; machine: Machine }
  /** The server was never handed to the claim, and now will not be. */
  | { kind: "lost"; machine: Machine };

const waiting = (reason: string, message: string): Standing => ({ kind: "waiting", obstacle: { reason, message } });

function standingOf(claim: Claimant, choice: Choice, machine: Machine | undefined): Standing {
  // During a restore the claim may come first, and must not take a second server meanwhile.
  if (!machine)
    return waiting("ServerMissing", `This claim's Server, ${choice.server}, is gone. Restore it, or delete the claim.`);
  const { server, binding } = machine;
  const { holder, wipe, clean } = recordsOf(server);
  const bound = binding !== undefined && isBindingOf(claim, choice, binding);

  if (holdsDataOf(machine, claim) && !wipe) {
    if (!binding) return { kind: "unbound", machine };
    if (bound) return { kind: "held", machine };
    const message = `Server ${choice.server} holds this claim's data, but is bound to ${ownerOf(binding)}. Delete that ServerBinding.`;
    return waiting("BindingConflict", message);
  }
  const reserved = assess(machine).state === "reserved" && explain(machine).ready && !server.spec.cordoned;
  const beingRecorded = isOccupied(machine) && !holder;
  if (bound && !server.metadata.deletionTimestamp && (reserved || beingRecorded)) {
    return waiting("Reserved", `Server ${choice.server} is being checked before it is handed out.`);
  }
  // The records may have been overwritten, or be on their way from a backup, while the machine runs for this claim.
  if (runsOn(claim) || (bound ? binding.spec.handedOut : !(holder ?? wipe ?? clean))) {
    const message = `The records of Server ${choice.server} do not name this claim. Restore them, or delete the claim, which then wipes nothing.`;
    return waiting("RecordsMissing", message);
  }
  return { kind: "lost", machine };
}

function lacks(present: Record<string, unknown> = {}, wanted: object = {}): boolean {
  return Object.entries(wanted).some(([field, value]) => !sameJson(value, present[field]));
}

async function follow<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  choice: Choice,
  machine: Machine,
): Promise<void> {
  const { kube, timeline } = context;
  const { server, binding } = machine;
  const { metalMachineRef, environmentRef = null, attestation = null } = claimFields(claim);
  // A binding that Sidero made is known by its UID, which a restore would change.
  const spec = { metalMachineRef, environmentRef, attestation, allocation: choice.allocation, handedOut: true };
  const labels = claimLabels(claim);
  if (binding && (lacks(binding.spec, spec) || lacks(binding.metadata.labels, labels))) {
    await kube.patch(serverBindings, binding, { metadata: { labels }, spec });
  }

  const wanted = wantedOn(context, claim, machine);
  const revision = typeof wanted === "object" && reviseInstall(machine, wanted, new Date());
  if (revision) {
    await writeRecords(kube, server, revision);
    return;
  }

  const marked = claim.metadata.annotations?.[annotations.installed] === "true";
  const change = marked && markInstalled(machine, { uid: server.metadata.uid, allocation: choice.allocation });
  if (change && change.installed) {
    await writeRecords(kube, server, change);
    timeline.publish({ ...choice, step: Step.INSTALLED, detail: "Marked by the claim's owner." });
  } else await claims.holds(claim, machine);
}

/** Looks after a claim that has chosen its server. Call it with that server's lock. */
export async function keep<T extends Claimant>(
  context: Context,
  claims: ClaimKind<T>,
  claim: T,
  choice: Choice,
): Promise<void> {
  const { kube, fleet, recorder } = context;
  let standing = standingOf(claim, choice, fleet.machine(choice.server));
  if (standing.kind === "unbound" || standing.kind === "lost") {
    standing = standingOf(claim, choice, await readMachine(kube, choice.server));
  }

  switch (standing.kind) {
    case "held":
      return follow(context, claims, claim, choice, standing.machine);
    case "waiting":
      return claims.waits(claim, standing.obstacle);
    case "unbound":
      await createBinding(kube, claim, standing.machine.server, choice);
      recorder.normal(
        claim,
        "BindingRestored",
        `Server ${choice.server} holds this claim's data, so it was bound again.`,
      );
      return;
    case "lost": {
      const { binding } = standing.machine;
      if (binding && isBindingOf(claim, choice, binding)) await kube.delete(serverBindings, binding);
      await recordChoice(context, claims, claim, undefined, { fresh: true });
      return;
    }
  }
}
