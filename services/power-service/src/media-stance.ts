import { usesVirtualMedia } from "@ingot/fleet";
import { assess, decideBoot, isIdentified, isPaused, type Boot, type Machine, recordsOf } from "@ingot/lifecycle";
import type { ServerClass } from "@ingot/api";

/**
 * What a machine's virtual drive should hold between Ingot's own starts of it. A machine that boots from the network
 * asks what to do at every restart. This one can only find what was put in its drive beforehand.
 */
export type Stance =
  | "leave"
  | "empty"
  /** Claimed, and found running: if that is the agent, it is about to reboot for the installer. */
  | "ready-if-found-on"
  /** For one restart. The installer's own, which follows, must find the disk. */
  | "ready-once"
  /** For every restart. */
  | "ready";

export function bootOf(machine: Machine, now: Date, serverClass?: ServerClass): Boot {
  return decideBoot({ machine, serverClass, stale: false, defaultMethod: "ipxe-exit", now });
}

export function stanceOf(machine: Machine, now: Date): Stance {
  const { server, binding } = machine;
  const isOurs = server.spec.accepted && !isPaused(server) && !server.metadata.deletionTimestamp;
  if (!usesVirtualMedia(server) || !isOurs || !isIdentified(machine)) return "leave";
  if (bootOf(machine, now).kind === "disk") return "empty";

  const situation = assess(machine);
  switch (situation.state) {
    case "clean":
      return situation.resting ? "empty" : "leave";
    case "provisioning":
      return (situation.holder.boot ?? binding?.status?.config) ? "leave" : "ready-if-found-on";
    case "provisioned":
      return server.spec.pxeBootAlways ? "ready" : "ready-once";
    case "unverified":
    case "doubted":
    case "quarantined":
      return "ready";
    default:
      // A wipe or a hand-out is near. Each has a time-out, and the agent should see no drive come and go.
      return "leave";
  }
}

/** Changes whenever the drive needs another look. */
export function occasionOf(machine: Machine, now: Date): string {
  const { holder, reopened, clean } = recordsOf(machine.server);
  return [stanceOf(machine, now), holder?.allocation, reopened?.id, clean?.order].join("/");
}
