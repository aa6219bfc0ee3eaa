import { type Host, type HostDisk, parseCommandLine, runAgent } from "@ingot/agent-core";
import type { BootContext } from "../boot-context.ts";
import { untilAborted } from "../waiting.ts";

/** Runs the real agent on the simulated hardware. Resolves when it reboots the machine. */
export async function bootAgent(context: BootContext, commandLine: string): Promise<void> {
  const { hardware, disks, inBand, quirks, say, signal } = context;
  const given = parseCommandLine(commandLine).get("ingot.address");
  const hung = new AbortController();
  const alive = AbortSignal.any([signal, hung.signal]);

  const canHang = (disk: HostDisk): HostDisk => ({
    ...disk,
    async open(access) {
      if (access === "write" && quirks.agentHangsInWipe) hung.abort();
      alive.throwIfAborted();
      return disk.open(access);
    },
  });
  const host: Host = {
    commandLine: () => Promise.resolve(commandLine),
    smbios: () => Promise.resolve(hardware.smbiosTable),
    hostname: () => Promise.resolve(hardware.hostname),
    interfaces: () =>
      Promise.resolve(
        hardware.macs.map((mac, nic) => ({
          // The loopback interface is 1.
          index: nic + 2,
          name: `eth${nic}`,
          mac,
          mtu: 1500,
          flags: [...(nic === quirks.bootNic ? ["up"] : []), "broadcast", "multicast"],
          addresses: nic === quirks.bootNic ? (given ? [given] : quirks.addresses) : [],
        })),
      ),
    disks: () =>
      Promise.resolve(disks.filter(({ isAttached }) => isAttached).map((disk) => canHang(disk.attach(alive)))),
    ipmi: () => Promise.resolve(inBand),
    // The restart itself is the caller's, once this function has returned.
    reboot: () => Promise.resolve(),
    log: say,
  };

  await runAgent(host, alive, context.agentTiming);
  if (alive.aborted) await untilAborted(signal);
}
