import { readMachine } from "@ingot/fleet";
import type { Client } from "@ingot/kube";
import { type Machine, parseUuid, uuidKey, uuidKeyOf } from "@ingot/lifecycle";
import { lookupKey, lookupKeyOf } from "./directory.ts";
import type { Caller } from "./gate.ts";
import { Refusal } from "./refusal.ts";

/** The caller's Server and binding, from the API server: a cache could hand a config to a released machine. */
export async function machineOf(kube: Client, caller: Caller, signal: AbortSignal): Promise<Machine> {
  const machine = await readMachine(kube, caller.server, signal);
  if (!machine) {
    throw new Refusal(
      "ServerMissing",
      `Server ${caller.server} no longer exists. Boot the machine from the network to register it again.`,
    );
  }
  const isOwn = (uuid: string): boolean =>
    lookupKey(uuid) === lookupKeyOf(machine.server) ||
    (!!parseUuid(uuid) && uuidKey(uuid) === uuidKeyOf(machine.server));
  if (!caller.uuids.every(isOwn)) {
    throw new Refusal(
      "WrongMachine",
      "The uuid is not that of the machine which this token was issued to. Each machine must use its own URL.",
    );
  }
  return machine;
}
