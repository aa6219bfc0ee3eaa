import { BmcError } from "../error.ts";
import { completion, type Command } from "./commands.ts";

export interface IpmiRequest {
  netFn: number;
  command: number;
  data: Uint8Array;
}

export interface IpmiResponse {
  completionCode: number;
  /** What follows the completion code. */
  data: Uint8Array;
}

/** Carries one command to a BMC: in-band through the kernel, or over a LAN session. */
export type IpmiTransport = (request: IpmiRequest) => Promise<IpmiResponse>;

export function send(transport: IpmiTransport, { netFn, command }: Command, data: number[]): Promise<IpmiResponse> {
  return transport({ netFn, command, data: Uint8Array.from(data) });
}

/** The data of a successful response that has at least `minLength` bytes. */
export function dataOf({ name }: Command, { completionCode, data }: IpmiResponse, minLength = 0): Buffer {
  const remedy = "If this lasts, reset the BMC or update its firmware.";
  switch (completionCode) {
    case completion.ok:
      if (data.length >= minLength) return Buffer.from(data);
      throw new BmcError("BadResponse", `The BMC's answer to ${name} is too short. ${remedy}`);
    case completion.busy:
      throw new BmcError("Busy", `The BMC is too busy for ${name}. ${remedy}`);
    case completion.insufficientPrivilege:
      throw new BmcError("InsufficientPrivilege", `The BMC denies ${name} to this user. Make it an administrator.`);
    default:
      throw new BmcError("CommandFailed", `The BMC refused ${name} with code ${hex(completionCode)}. ${remedy}`);
  }
}

export async function call(transport: IpmiTransport, command: Command, data: number[], minLength = 0): Promise<Buffer> {
  return dataOf(command, await send(transport, command, data), minLength);
}

export function hex(byte: number): string {
  return `0x${byte.toString(16).padStart(2, "0")}`;
}
