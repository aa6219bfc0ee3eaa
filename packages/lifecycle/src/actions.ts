import { actionNames, annotations, type ActionName, type Server, type ServerStatus } from "@ingot/api";
import { codeOf } from "./code.ts";
import {
  actionPurpose,
  isDone,
  ownPower,
  periodOf,
  powerHoldOf,
  switchesPower,
  wantedPower,
  whyWithdrawn,
} from "./power.ts";
import { recordsOf, type Action, type RecordChange } from "./records.ts";
import { assess, hasPowerControl, isPaused, type Machine } from "./situation.ts";
import { change, type Moment, type Policy, type Transition } from "./transition.ts";

const interrupts = (name: ActionName): boolean => switchesPower(name) && name !== "power-on";

/** Whether an action has been asked for and has not ended. */
export function isActing(server: Server): boolean {
  return annotations.action in (server.metadata.annotations ?? {}) || recordsOf(server).action?.state === "Pending";
}

/** Whether somebody's system may be running on the machine. */
function mayBeLive(machine: Machine): boolean {
  const { state } = assess(machine);
  if (state === "doubted") return !recordsOf(machine.server).doubt?.asked;
  return ["provisioning", "provisioned", "released", "restored", "occupied", "held", "unverified"].includes(state);
}

/** It changes with every action and every hand-out, and differs in a copy, so Git or a backup cannot repeat a request. */
export function overrideCodeOf(machine: Machine): string | undefined {
  const { server } = machine;
  const seed = JSON.stringify([server.metadata.uid, periodOf(server), recordsOf(server).action?.id]);
  return mayBeLive(machine) ? codeOf("o", seed) : undefined;
}

export function lastActionOf(server: Server): ServerStatus["lastAction"] {
  const { action, refusal } = recordsOf(server);
  const last = refusal ? { ...refusal, state: "Refused" as const } : action;
  return last && { name: last.name, state: last.state, time: last.time, message: last.message };
}

/** Whether the machine is in the agent, or can be started into it with no harm to anyone. */
function agentCanInspect(machine: Machine): boolean {
  const { state } = assess(machine);
  const { discovered, holder, doubt } = recordsOf(machine.server);
  if (state === "clean" || (state === "doubted" && doubt?.asked)) return true;
  const wasLeftInAgent = state === "quarantined" || (state === "unaccepted" && discovered !== undefined && !holder);
  return wasLeftInAgent && machine.server.status?.power !== "off";
}

function whyRefused(machine: Machine, name: ActionName, { observeOnly }: Policy): string | undefined {
  const { server } = machine;
  if (observeOnly) return "Ingot is in observe-only mode.";
  if (isPaused(server)) return "The Server is paused. Remove its paused annotation first.";
  if (!server.spec.accepted && name !== "inspect") {
    return "The Server is not accepted, so Ingot only looks at it. Accepting it may wipe its disks.";
  }
  if (!hasPowerControl(server) && !(name === "inspect" && agentCanInspect(machine))) {
    return "Ingot has no login to a BMC for this machine. Set spec.bmc.";
  }
  // Another request in its place could leave a machine off that was halfway through a restart.
  const wanted = wantedPower(machine);
  if (wanted?.action === "cycle" && !isDone(server, wanted.purpose)) {
    return "A restart of the machine is under way. Ask again when that is done.";
  }
  if (switchesPower(name) && ["accepted", "blank", "reserved", "releasing"].includes(assess(machine).state)) {
    return "The server is about to be wiped or handed out. Ask again in a moment.";
  }
  const code = interrupts(name) ? overrideCodeOf(machine) : undefined;
  if (code === undefined || server.metadata.annotations?.[annotations.override] === code) return undefined;
  return (
    "The machine may be running somebody's system. To interrupt that: " +
    `kubectl annotate server ${server.metadata.name} ${annotations.action}=${name} ${annotations.override}=${code}`
  );
}

function grant(machine: Machine, name: ActionName, { now, id }: Moment): RecordChange {
  const { server } = machine;
  const period = periodOf(server);
  const own = ownPower(machine);
  const action: Action = {
    server: server.metadata.uid,
    id,
    name,
    state: "Pending",
    time: now.toISOString(),
    period,
    byAgent: (name === "inspect" && agentCanInspect(machine)) || undefined,
    wasHeldOff: powerHoldOf(server) === "off" || undefined,
    afterCycle: own?.action === "cycle" ? own.purpose : undefined,
  };
  const power =
    name === "power-on" || name === "reboot" ? "on" : name === "power-off" || name === "shutdown" ? "off" : undefined;
  // A clean machine that runs is clean again only when its agent says so.
  const startsClean = assess(machine).state === "clean" && (power === "on" || name === "inspect");
  return {
    action,
    ...(startsClean && { doubt: { id, asked: true }, inspection: null, powerHold: null }),
    ...(power && { powerHold: { period, power } }),
  };
}

/** The request is removed either way, so that none lies in wait. */
export function answerActionRequest(machine: Machine, request: string, policy: Policy, moment: Moment): Transition {
  const name = actionNames.find((each) => each === request);
  const unknown = `Use one of ${actionNames.join(", ")}. A wipe is asked for with ${annotations.wipe}.`;
  const why = name ? whyRefused(machine, name, policy) : unknown;
  if (name && !why) {
    const message = `An operator asked for ${name}.`;
    return change(
      { ...grant(machine, name, moment), refusal: null, actionRequest: null },
      { kind: "action-taken", message },
    );
  }
  const quoted = request.slice(0, 64).toWellFormed();
  const refusal = {
    server: machine.server.metadata.uid,
    name: quoted,
    time: moment.now.toISOString(),
    message: why ?? "",
  };
  const message = `The action ${JSON.stringify(quoted)} was refused. ${refusal.message}`;
  return change({ refusal, actionRequest: null }, { kind: "action-failed", message });
}

/** Ends a pending action, or says how long it may yet take. */
export function watchAction(
  machine: Machine,
  policy: Policy,
  now: Date,
): Transition | { kind: "wait"; forMs: number } | undefined {
  const { server } = machine;
  const { action } = recordsOf(server);
  if (action?.state !== "Pending") return undefined;
  // A system that was slow to shut down must not be switched on again the moment that it has.
  const mayYetStop = action.name === "shutdown" && assess(machine).state === "provisioned";
  const hold = action.wasHeldOff ? { period: action.period, power: "off" as const } : null;
  const restored = switchesPower(action.name) && !mayYetStop && { powerHold: hold };
  const fail = (message: string): Transition =>
    change(
      { action: { ...action, state: "Failed", message }, ...restored },
      { kind: "action-failed", message: `The action ${action.name} failed. ${message}` },
    );

  const { powerRequest, powerControl: { failed, error } = {} } = server.status ?? {};
  if (powerRequest?.purpose === actionPurpose(action) && failed?.number === powerRequest.number) {
    return fail(failed.message);
  }
  if (isDone(server, actionPurpose(action))) return change({ action: { ...action, state: "Done" } });
  const withdrawn = policy.observeOnly ? "Ingot went into observe-only mode." : whyWithdrawn(machine, action);
  if (withdrawn) return fail(withdrawn);

  const forMs = Date.parse(action.time) + policy.rebootTimeoutMs - now.getTime();
  if (forMs > 0) return { kind: "wait", forMs };
  const silence = action.byAgent ? "Boot the machine from the network" : "Check that power-service is running";
  return fail(error?.message ?? `Nothing answered within the reboot time-out. ${silence}, and ask again.`);
}
