import { open } from "node:fs/promises";
import type { TpmPort } from "@ingot/agent-core";
import { has } from "./sysfs.ts";

/** Only a TPM 2.0 has one. Linux swaps objects in and out for each command, so the agent leaves none behind. */
const RESOURCE_MANAGER = "/dev/tpmrm0";
const MAX_RESPONSE_BYTES = 4096;

export async function openTpm(): Promise<TpmPort | undefined> {
  if (!has(RESOURCE_MANAGER)) return undefined;
  const device = await open(RESOURCE_MANAGER, "r+");
  return async (command) => {
    await device.write(command);
    const { buffer, bytesRead } = await device.read(Buffer.alloc(MAX_RESPONSE_BYTES), 0, MAX_RESPONSE_BYTES);
    return buffer.subarray(0, bytesRead);
  };
}
