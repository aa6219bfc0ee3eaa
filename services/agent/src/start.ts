import { readFile } from "node:fs/promises";
import { runAgent } from "@ingot/agent-core";
import { openConsole } from "./boot/console.ts";
import { watchDevices } from "./boot/devices.ts";
import { joinNetwork } from "./boot/network.ts";
import { modprobe, run } from "./boot/programs.ts";
import { bootSettings } from "./boot/settings.ts";
import { linuxHost } from "./linux-host.ts";

/** Brings the machine up and runs the agent on it. Call this only on a machine that was booted into the agent. */
export async function start(): Promise<void> {
  const log = openConsole();
  const commandLine = await readFile("/proc/cmdline", "utf8");
  const { network: wanted, quietMs } = bootSettings(commandLine);

  log("Loading drivers");
  const devices = watchDevices({ sys: "/sys", quietMs, log, loadDrivers: modprobe });
  const [network] = await Promise.all([joinNetwork(wanted, log), devices.settle()]);

  const host = linuxHost({ commandLine, log, settle: devices.settle, reboot: () => run("/bin/reboot", ["-f"]) });
  await Promise.race([runAgent(host, new AbortController().signal), network.failure]);
  throw new Error("the agent ended without restarting the machine");
}
