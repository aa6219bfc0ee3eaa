import { annotations, type Server, type WipeCause } from "@ingot/api";
import { recordsOf } from "./records.ts";
import { assess, hasPowerControl, isOverdue, ownerOf, type Machine, type Situation } from "./situation.ts";
import { joinWipePolicies, termsOf, wipePolicyIn } from "./terms.ts";
import { change, rest, type Advance, type Moment, type Policy, type Transition } from "./transition.ts";
import { wipeCodeOf } from "./wipe-code.ts";

const isInventoried = ({ spec: { hardware } }: Server): boolean => !!hardware?.storage && !hardware.fromBmc;

/** Records a cause to wipe. The holder stays until the wipe is verified. */
export function orderWipe(machine: Machine, cause: WipeCause, policy: Policy, { now, id }: Moment): Transition {
  // After a reported failure the agent is still up, as it is on a machine that was only ever looked at.
  // One that was refused as unfit has to make way for another.
  const { attempt, holder, reopened, released, movedDisks, warm } = recordsOf(machine.server);
  const isUp = attempt?.failure !== undefined && attempt.failure.refused !== "agent";
  const inAgent = cause === "Accepted" || cause === "FoundBlank" || isUp;
  const classesPolicy = wipePolicyIn(termsOf(machine, policy.classes));
  const mayJoinClass = !isInventoried(machine.server) && policy.classes?.some(({ spec }) => spec.wipePolicy);
  const wipe = {
    server: machine.server.metadata.uid,
    id,
    cause,
    allocation: holder?.allocation ?? "",
    since: now.toISOString(),
    restartFirst: !inAgent,
    restarts: 0,
    maxAttempts: policy.maxAttempts,
    ...(classesPolicy && { policy: classesPolicy }),
    ...(mayJoinClass && { awaitsInventory: true }),
  };
  const used = { discovered: null, inspection: null, attempt: null, clean: null, doubt: null, wipeRequest: null };
  const ended = {
    ...(reopened && { reopened: null }),
    ...(released && { released: null }),
    ...(movedDisks && { movedDisks: null }),
    ...(warm && { warm: null }),
  };
  return change({ ...used, ...ended, wipe }, { kind: "wipe-ordered", cause });
}

export function answerWipeRequest(machine: Machine, request: string, policy: Policy, moment: Moment): Transition {
  const { server, binding } = machine;
  // A refused request is removed, or it would lie in wait for the day that the obstacle is gone.
  const refuse = (why: string): Transition =>
    change({ wipeRequest: null }, { kind: "refused", message: `The request to wipe was refused: ${why}` });

  if (binding) return refuse(`the server is allocated to ${ownerOf(binding)}. Delete that claim to wipe it.`);
  if (!server.spec.accepted) return refuse("the server is not accepted. Set spec.accepted first.");
  if (request !== wipeCodeOf(server)) {
    return refuse(`${annotations.wipe} must be set to the Server's present status.wipeCode. Each code works once.`);
  }
  // To approve a release is not to vouch for disks that have gone missing.
  return orderWipe(machine, assess(machine).state === "released" ? "Released" : "Requested", policy, moment);
}

type Wiping = Situation & { state: "wiping" };

/** A standing order learns of further disks to keep, and of a stronger method. It never becomes laxer. */
export function tightenOrder(machine: Machine, { order }: Wiping, { classes }: Policy): Transition | undefined {
  const asked = wipePolicyIn(termsOf(machine, classes));
  if (order.awaitsInventory && isInventoried(machine.server)) {
    return change({ wipe: { ...order, policy: joinWipePolicies([order.policy, asked]), awaitsInventory: undefined } });
  }
  const policy = joinWipePolicies([order.policy, asked && { ...asked, usb: false }]);
  const hasGrown = (policy?.keep?.length ?? 0) > (order.policy?.keep?.length ?? 0);
  return hasGrown || policy?.method !== order.policy?.method ? change({ wipe: { ...order, policy } }) : undefined;
}

export function watchWipe(machine: Machine, situation: Wiping, policy: Policy, now: Date): Advance {
  const { order, attempt } = situation;
  const quarantine = (message: string): Advance =>
    change({ wipe: { ...order, quarantine: message } }, { kind: "quarantined", message });
  if (order.suspended) {
    // The attempt that the pause cut short was no fault of the machine's.
    const maxAttempts = order.maxAttempts + (attempt && !attempt.failure ? 1 : 0);
    return change({ wipe: { ...order, suspended: undefined, since: now.toISOString(), maxAttempts } });
  }
  if (attempt?.failure?.refused) return quarantine(`The wipe cannot begin: ${attempt.failure.summary}.`);
  const lastTry = attempt !== undefined && attempt.number >= order.maxAttempts;
  if (lastTry && attempt.failure) {
    return quarantine(`The wipe failed on all ${attempt.number} attempts: ${attempt.failure.summary}.`);
  }

  const lastSign = Math.max(Date.parse(order.since), attempt ? Date.parse(attempt.aliveAt) : 0);
  const forMs = lastSign + policy.rebootTimeoutMs - now.getTime();
  if (forMs > 0) return { kind: "wait", forMs };

  const silence = attempt ? "The agent fell silent during the wipe" : "The agent never started the wipe";
  if (lastTry) return quarantine(`${silence}, on the last of ${attempt.number} attempts.`);
  // Nobody asked for a wipe of blank disks, so it is no reason to restart a machine that has left the agent.
  if (!hasPowerControl(machine.server) || (order.cause === "FoundBlank" && !attempt)) {
    return isOverdue(situation) ? rest : change({ wipe: { ...order, overdueAt: now.toISOString() } });
  }
  if (order.restarts + 1 >= order.maxAttempts) {
    return quarantine(
      `${silence}, in ${order.maxAttempts} attempts. Check its console and that it boots from the network.`,
    );
  }
  return change(
    { wipe: { ...order, since: now.toISOString(), restarts: order.restarts + 1 } },
    { kind: "restarted", message: `${silence} within the reboot time-out, so the machine is being restarted.` },
  );
}
