import type { ActionName, PowerRequest, Server } from "@ingot/api";
import { recordsOf, type Action, type Holder } from "./records.ts";
import { assess, awaitsImage, hasPowerControl, isPaused, type Machine, type Situation } from "./situation.ts";

export interface WantedPower {
  action: PowerRequest["action"];
  /** A request is carried out once, and only while an uncached read still yields its purpose. */
  purpose: string;
  /** The machine is in use: start it again whenever it is found off. */
  keepOn: boolean;
}

const once = (action: WantedPower["action"], purpose: string): WantedPower => ({ action, purpose, keepOn: false });

/** Whether the latest request had this purpose, and has been carried out. */
export function isDone({ status }: Server, purpose: string): boolean {
  return status?.powerRequest?.purpose === purpose && status.powerControl?.done === status.powerRequest.number;
}

function isCycling(server: Server, purpose: string): boolean {
  const { powerRequest, powerControl } = server.status ?? {};
  return powerRequest?.purpose === purpose && powerControl?.claimed === powerRequest.number && !isDone(server, purpose);
}

export const restPurpose = (since: string): string => `clean/${since}`;
export const checkPurpose = (allocation: string): string => `allocation/${allocation}/check`;

function forWipe(server: Server, { order, attempt }: Situation & { state: "wiping" }): WantedPower | undefined {
  const purpose = `wipe/${order.id}/${order.restarts}`;
  // An agent that has begun needs no restart. A cycle already under way is finished, or the machine would stay off.
  if (attempt?.restarts === order.restarts && !isCycling(server, purpose)) return undefined;
  return once(order.restartFirst || order.restarts > 0 ? "cycle" : "on", purpose);
}

/** The restart that brings a machine to the agent for its Image, while that is called for. */
function restartForImage(machine: Machine, holder: Holder): WantedPower | undefined {
  const { install, restarts, boot } = holder;
  if (!install || boot || !awaitsImage(machine) || !(install.restartFirst || restarts > 0)) return undefined;
  const purpose = `install/${install.id}/${restarts}`;
  const hasBegun = recordsOf(machine.server).installing?.restarts === restarts && !isCycling(machine.server, purpose);
  return hasBegun ? undefined : { action: "cycle", purpose, keepOn: true };
}

function keepWarm(server: Server): WantedPower | undefined {
  const { warm } = recordsOf(server);
  return warm && { action: "on", purpose: `warm/${warm.id}`, keepOn: true };
}

/** The stretch of a machine's life within which an operator's word about its power counts. */
export function periodOf(server: Server): string {
  const { wipe, holder, clean } = recordsOf(server);
  if (wipe) return `wipe/${wipe.id}`;
  return holder?.allocation ?? clean?.order ?? "";
}

export function powerHoldOf(server: Server): "on" | "off" | undefined {
  const { powerHold } = recordsOf(server);
  return powerHold?.period === periodOf(server) ? powerHold.power : undefined;
}

const requestFor = {
  "power-on": "on",
  "power-off": "off",
  shutdown: "shutdown",
  reboot: "cycle",
  "locator-on": "locate",
  "locator-off": "unlocate",
  inspect: "inspect",
} as const satisfies Record<ActionName, PowerRequest["action"]>;

export const switchesPower = (name: ActionName): boolean =>
  ["on", "off", "shutdown", "cycle"].includes(requestFor[name]);

export const actionPurpose = ({ id }: Action): string => `action/${id}`;
export const isActionPurpose = (purpose: string): boolean => purpose.startsWith("action/");

/** Why an action that was granted may no longer be carried out. Undefined if it may. */
export function whyWithdrawn({ server }: Machine, { name, period }: Action): string | undefined {
  if (isPaused(server)) return "The Server was paused.";
  if (!server.spec.accepted && name !== "inspect") return "The Server's acceptance was withdrawn.";
  return switchesPower(name) && period !== periodOf(server)
    ? "The server was claimed, released or wiped meanwhile."
    : undefined;
}

/** What the machine's BMC should be told. Undefined means that it may only be read. */
export function wantedPower(machine: Machine): WantedPower | undefined {
  const { server, binding } = machine;
  if (!hasPowerControl(server) || isPaused(server)) return undefined;
  if (server.metadata.deletionTimestamp && !binding) return undefined;

  const { action } = recordsOf(server);
  if (action?.state === "Pending" && !action.byAgent && !whyWithdrawn(machine, action)) {
    return once(requestFor[action.name], actionPurpose(action));
  }
  const wanted = ownPower(machine);
  if (!wanted || wanted.action === "read") return wanted;
  if (powerHoldOf(server) === (wanted.action === "off" ? "on" : "off")) return undefined;
  // After an action, the request that it displaced gets a new number, and would be carried out a second time.
  return wanted.purpose === action?.afterCycle ? { ...wanted, action: "on" } : wanted;
}

/** What the machine's place in its life calls for, whatever operators have asked. */
export function ownPower(machine: Machine): WantedPower | undefined {
  const { server, binding } = machine;
  const situation = assess(machine);
  switch (situation.state) {
    case "unverified":
      return situation.holder ? undefined : once("on", `inspection/${server.metadata.uid}`);
    case "wiping":
      return forWipe(server, situation);
    case "clean":
      return keepWarm(server) ?? (situation.resting ? undefined : once("off", restPurpose(situation.since)));
    case "doubted":
      return (
        keepWarm(server) ??
        (recordsOf(server).doubt?.asked ? once("on", `inspection/${situation.id ?? ""}`) : undefined)
      );
    case "reserved":
      return keepWarm(server) ?? once("read", checkPurpose(situation.allocation));
    case "provisioning":
    case "provisioned": {
      const { holder } = situation;
      const forImage = restartForImage(machine, holder);
      if (forImage) return forImage;
      // Any sign of life, or any doubt about the records, withdraws a restart that has not happened yet.
      const unheard = situation.state === "provisioning" && !holder.boot && !binding?.status?.config;
      const mayRestart = unheard && !holder.install && holder.server === server.metadata.uid;
      const restarts = mayRestart ? holder.restarts : 0;
      return {
        action: restarts ? "cycle" : "on",
        purpose: `allocation/${holder.allocation}/${restarts}`,
        keepOn: true,
      };
    }
    case "unaccepted":
    case "accepted":
    case "blank":
    case "held":
    case "quarantined":
    case "released":
    case "restored":
    case "occupied":
    case "releasing":
      return undefined;
  }
}
