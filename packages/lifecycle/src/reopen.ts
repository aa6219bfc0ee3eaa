import { annotations } from "@ingot/api";
import { codeOf } from "./code.ts";
import { recordsOf, type RecordChange } from "./records.ts";
import { assess, type Machine } from "./situation.ts";
import type { Transition } from "./transition.ts";

// A reset node has lost its config, but not its allocation. Reopening leaves the `installed` record alone: without
// that record the controller would restart the machine, and whatever wrote it once would at once write it again.

/** Long enough to reset, restart and install a slow server. */
const reopenWindowMs = 60 * 60_000;

/**
 * What an operator must quote to reopen the config, if that can be done. It changes with every use and every
 * hand-out, and differs in a copy, so a request that comes round again from Git or a backup does nothing.
 */
export function reopenCodeOf(machine: Machine): string | undefined {
  if (assess(machine).state !== "provisioned") return undefined;
  const { holder, reopened } = recordsOf(machine.server);
  if (holder?.install) return undefined;
  return codeOf("r", JSON.stringify([machine.server.metadata.uid, holder?.allocation, reopened?.id]));
}

/** When the reopened config closes. The time may have passed, if the controller has not noticed yet. */
export function reopenedUntil(machine: Machine): string | undefined {
  return assess(machine).state === "provisioned" ? recordsOf(machine.server).reopened?.until : undefined;
}

export function isReopened(machine: Machine, now: Date): boolean {
  const until = reopenedUntil(machine);
  return until !== undefined && now.getTime() < Date.parse(until);
}

/** The change that closes a reopened config. The record stays, so that its code stays used. */
export function closeReopened({ server }: Machine): RecordChange {
  const { reopened } = recordsOf(server);
  return reopened?.until ? { reopened: { ...reopened, until: undefined } } : {};
}

/** A refused request is removed too, or it would lie in wait. */
export function answerReopenRequest(machine: Machine, request: string, now: Date, id: string): Transition {
  const { server } = machine;
  const { holder } = recordsOf(server);
  const code = reopenCodeOf(machine);
  if (!holder || request !== code) {
    const why = code
      ? `${annotations.reopenConfig} must be set to the Server's present status.reopenCode. Each code works once.`
      : holder?.install
        ? `the server runs an Image, whose config is on its disk. Ask for ${annotations.reimage} on its claim.`
        : "the server is not Provisioned, so there is no closed config to open.";
    const message = `The request to reopen the config was refused: ${why}`;
    return { kind: "change", change: { reopenRequest: null }, outcome: { kind: "reopen-refused", message } };
  }
  const until = new Date(now.getTime() + reopenWindowMs).toISOString();
  return {
    kind: "change",
    change: {
      reopenRequest: null,
      reopened: { server: server.metadata.uid, allocation: holder.allocation, id, until },
    },
    outcome: {
      kind: "reopened",
      message: `The config is open until the machine is installed again, or until ${until}.`,
    },
  };
}

export function watchReopened(machine: Machine, now: Date): Transition | { kind: "wait"; forMs: number } | undefined {
  const until = reopenedUntil(machine);
  if (until === undefined) return undefined;
  const forMs = Date.parse(until) - now.getTime();
  if (forMs > 0) return { kind: "wait", forMs };
  const message = "The time for which the config was reopened is over, so it is closed again.";
  return { kind: "change", change: closeReopened(machine), outcome: { kind: "reopen-expired", message } };
}
