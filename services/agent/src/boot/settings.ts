import { parseCommandLine } from "@ingot/agent-core";

const DEFAULT_SETTLE_SECONDS = 5;
const MAX_SETTLE_SECONDS = 120;

/** The kernel arguments that bring the machine up. The agent proper reads the rest. */
export function bootSettings(commandLine: string): { mac: string; quietMs: number } {
  const args = parseCommandLine(commandLine);
  const mac = args.get("sidero.mac")?.toLowerCase().replaceAll("-", ":") ?? "";
  if (!/^[0-9a-f]{2}(:[0-9a-f]{2}){5}$/.test(mac)) {
    throw new Error("the kernel argument sidero.mac must be the MAC of the interface that the machine booted from");
  }
  const settle = args.get("ingot.settle") ?? String(DEFAULT_SETTLE_SECONDS);
  if (!/^[1-9]\d*$/.test(settle) || Number(settle) > MAX_SETTLE_SECONDS) {
    throw new Error(`the kernel argument ingot.settle must be a number of seconds from 1 to ${MAX_SETTLE_SECONDS}`);
  }
  return { mac, quietMs: Number(settle) * 1000 };
}
