import type { IpmiResponse } from "@ingot/bmc";
import { completion, type Command } from "@ingot/bmc/wire";

/** How the simulated BMC answers one command. */
export interface Handler {
  command: Command;
  /** The least that a LAN session needs. In-band callers may do anything. */
  privilege: number;
  minLength: number;
  /** The command's name in the log, where that depends on its data. */
  describe?(data: Buffer): string | undefined;
  run(data: Buffer): IpmiResponse;
}

export function ok(...bytes: number[]): IpmiResponse {
  return { completionCode: completion.ok, data: Uint8Array.from(bytes) };
}

export function refuse(completionCode: number): IpmiResponse {
  return { completionCode, data: new Uint8Array() };
}
