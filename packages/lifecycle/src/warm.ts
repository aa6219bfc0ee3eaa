// A warm server is clean and on. What vouches for it is not its BMC's "off", but its agent's answer when it is claimed.
import { createHash } from "node:crypto";
import { needsAttestation } from "./attestation.ts";
import { powerHoldOf, restPurpose } from "./power.ts";
import { recordsOf } from "./records.ts";
import { assess, isPaused, type Machine, type Situation } from "./situation.ts";
import { change, rest, type Advance, type Moment, type Policy } from "./transition.ts";
import { refused, type Verdict } from "./wipe.ts";

/** How long a claim waits for a warm agent, before it takes another server. */
const answerWithinMs = 15_000;
/** A TPM can take most of a minute over its keys. */
const proveWithinMs = 120_000;

const digestOf = (agentId: string): string => createHash("sha256").update(agentId).digest("base64url");

/** Whether a class could count the machine among its warm servers. One that is on its way there keeps its place,
 * however long it takes, or a broken boot network would use up one server after another. */
export function mayBeWarm(machine: Machine): boolean {
  const { server, binding } = machine;
  const { clean, warm } = recordsOf(server);
  // Sidero's stock agent does not stay to take orders.
  if (!clean || clean.stock || binding || server.metadata.deletionTimestamp || powerHoldOf(server)) return false;
  const { state } = assess(machine);
  return warm ? state === "clean" || state === "doubted" : state === "clean" && !isPaused(server);
}

export function tendWarmth(
  { server }: Machine,
  { mark, since, resting, warm }: Situation & { state: "clean" },
  { warmFor }: Policy,
  { id }: Moment,
): Advance {
  const lookAgain = { doubt: { id, asked: true }, inspection: null };
  if (warm) {
    if (warmFor) return warmFor === warm.class ? rest : change({ warm: { ...warm, class: warmFor } });
    // It may have been on for weeks, so it is switched off only once its agent has found the disks blank again.
    return change({ warm: null, ...(!powerHoldOf(server) && lookAgain) });
  }
  if (!warmFor) return rest;
  const record = { order: mark.order, id, class: warmFor };
  if (resting) return change({ warm: record, ...lookAgain });
  // Its agent has just spoken, and stays, unless the power-off has been asked for already.
  return server.status?.powerRequest?.purpose === restPurpose(since) ? rest : change({ warm: record });
}

/** For a bound warm server whose agent has not answered yet. */
export function watchWarmHandOut(machine: Machine, { now, id }: Moment): Advance {
  const patienceMs = answerWithinMs + (needsAttestation(machine) ? proveWithinMs : 0);
  const forMs = Date.parse(machine.binding?.metadata.creationTimestamp ?? "") + patienceMs - now.getTime();
  if (forMs > 0) return { kind: "wait", forMs };
  const message = "The server should be waiting in the agent, but did not answer when it was claimed.";
  return change({ doubt: { id, silent: true }, inspection: null, warm: null }, { kind: "doubted", message });
}

/** `agentId` is a secret of the agent's. Only the first to answer is entrusted with the allocation. */
export function confirmPresence(machine: Machine, allocation: string, agentId: string): Verdict {
  if (isEntrustedAgent(machine, agentId)) return { kind: "allowed", change: {} };
  const situation = assess(machine);
  const warm = situation.state === "reserved" && situation.allocation === allocation ? situation.warm : undefined;
  if (!warm) return refused("No claim is waiting for this agent. Wait for the next order.");
  const agent = digestOf(agentId);
  if (warm.present?.allocation !== allocation) {
    return { kind: "allowed", change: { warm: { ...warm, present: { allocation, agent } } } };
  }
  return warm.present.agent === agent
    ? { kind: "allowed", change: {} }
    : refused("Another agent has answered for this machine.");
}

/** Whether the server was handed out with this agent, which is then given the allocation's token until it is installed. */
export function isEntrustedAgent(machine: Machine, agentId: string): boolean {
  const { holder } = recordsOf(machine.server);
  return holder?.agent !== undefined && holder.agent === digestOf(agentId) && assess(machine).state === "provisioning";
}
