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
  /** `caller` is undefined outside a LAN session. */
  run(data: Buffer, caller?: Caller): IpmiResponse;
}

/** A LAN session. */
export interface Caller {
  id: number;
  isOpen(): boolean;
  sendSerial(payload: Buffer): void;
}

export function ok(...bytes: number[]): IpmiResponse {
  return { completionCode: completion.ok, data: Uint8Array.from(bytes) };
}

export function refuse(completionCode: number): IpmiResponse {
  return { completionCode, data: new Uint8Array() };
}
