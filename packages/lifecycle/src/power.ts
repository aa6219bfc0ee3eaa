import type { PowerRequest, Server } from "@ingot/api";
import { assess, hasPowerControl, isPaused, type Machine, type Situation } from "./situation.ts";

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

/** What the machine's BMC should be told. Undefined means that it may only be read. */
export function wantedPower(machine: Machine): WantedPower | undefined {
  const { server, binding } = machine;
  if (!hasPowerControl(server) || isPaused(server)) return undefined;
  if (server.metadata.deletionTimestamp && !binding) return undefined;

  const situation = assess(machine);
  switch (situation.state) {
    case "unverified":
      return situation.holder ? undefined : once("on", `inspection/${server.metadata.uid}`);
    case "wiping":
      return forWipe(server, situation);
    case "clean":
      return situation.resting ? undefined : once("off", restPurpose(situation.since));
    case "reserved":
      return once("read", checkPurpose(situation.allocation));
    case "provisioning":
    case "provisioned": {
      const { holder } = situation;
      // Any sign of life, or any doubt about the records, withdraws a restart that has not happened yet.
      const unheard = situation.state === "provisioning" && !holder.boot && !binding?.status?.config;
      const mayRestart = unheard && holder.server === server.metadata.uid;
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
    case "doubted":
    case "restored":
    case "occupied":
    case "releasing":
      return undefined;
  }
}
