import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { type Host, type HostDisk, parseCommandLine, runAgent } from "@ingot/agent-core";
import type { BootContext } from "../boot-context.ts";
import type { KernelHandover } from "../firmware/handover.ts";
import type { Download } from "../records.ts";
import { switchFrames } from "../switch.ts";
import { untilAborted } from "../waiting.ts";

/** The loopback interface is 1. */
const indexOf = (nic: number): number => nic + 2;

async function measure(file: AsyncIterable<Uint8Array>): Promise<Download> {
  const bytes = await buffer(file);
  return { url: "", sizeBytes: bytes.length, sha512: createHash("sha512").update(bytes).digest("hex") };
}

/** Runs the real agent on the simulated hardware. Resolves when it reboots the machine, or with the kernel that it starts. */
export async function bootAgent(context: BootContext, commandLine: string): Promise<KernelHandover | undefined> {
  const { hardware, disks, inBand, link, quirks, say, signal } = context;
  const given = parseCommandLine(commandLine).get("ingot.address");
  const hung = new AbortController();
  const alive = AbortSignal.any([signal, hung.signal]);

  const canHang = (disk: HostDisk): HostDisk => ({
    firmwareVersion: "SIM1",
    ...disk,
    async open(access) {
      if (access === "write" && quirks.agentHangsInWipe) hung.abort();
      alive.throwIfAborted();
      return disk.open(access);
    },
  });
  const frames = switchFrames(quirks, indexOf);
  const { firmware, tpmVersion, pciDevices } = hardware;
  const bootMode = firmware === "bios" ? "bios" : "uefi";
  let loaded: KernelHandover | undefined;
  let started: KernelHandover | undefined;
  const host: Host = {
    commandLine: () => Promise.resolve(commandLine),
    smbios: () => Promise.resolve(hardware.smbiosTable),
    hostname: () => Promise.resolve(hardware.hostname),
    interfaces: () =>
      Promise.resolve(
        hardware.macs.map((mac, nic) => ({
          index: indexOf(nic),
          name: `eth${nic}`,
          mac,
          mtu: 1500,
          speedMbps: quirks.cables[nic]?.speedMbps,
          driver: "ice",
          firmwareVersion: "4.40",
          flags: [...(nic === quirks.bootNic ? ["up"] : []), "broadcast", "multicast"],
          addresses: nic === quirks.bootNic ? (given ? [given] : quirks.addresses) : [],
        })),
      ),
    disks: () =>
      Promise.resolve(disks.filter(({ isAttached }) => isAttached).map((disk) => canHang(disk.attach(alive)))),
    lldpFrames: () => Promise.resolve(frames()),
    platform: () => Promise.resolve({ bootMode, secureBoot: quirks.secureBoot, tpmVersion, pciDevices }),
    ipmi: () => Promise.resolve(inBand),
    tpm: () => quirks.tpmChip(),
    machineKey: () => Promise.resolve(quirks.machineKey || undefined),
    sourceAddress: (server) => (link.reaches(server) ? link.address : undefined),
    kexec: {
      async load({ kernel, initrds, commandLine }) {
        if (quirks.kexecFails) throw new Error("Linux refused to load the kernel: ENOEXEC");
        loaded = {
          kind: "kernel",
          commandLine,
          kernel: await measure(kernel),
          initrds: await Promise.all(initrds.map(measure)),
        };
      },
      start: () => Promise.resolve(void (started = loaded)),
    },
    // The restart itself is the caller's, once this function has returned.
    reboot: () => Promise.resolve(),
    log: say,
  };

  await runAgent(host, alive, context.agentTiming);
  if (alive.aborted) await untilAborted(signal);
  return started;
}
