import { tempDir } from "@ingot/local-cluster";
import type { Host, HostDisk, HostInterface } from "../host.ts";
import { runAgent } from "../run-agent.ts";
import type { Timing } from "../timing.ts";
import { TestAgentApi } from "./agent-api.ts";
import { type FileDisk, fileDisk } from "./file-disk.ts";

export const NIC: HostInterface = {
  index: 2,
  name: "eth0",
  mac: "02:00:00:00:00:01",
  mtu: 1500,
  flags: ["up"],
  addresses: ["10.0.0.5/24"],
};

/** A machine with one disk and one NIC, and a server for its agent. Change any of it before or after `start`. */
export interface Rig extends AsyncDisposable {
  api: TestAgentApi;
  host: Host;
  dir: string;
  disk: FileDisk;
  disks: HostDisk[];
  lines: string[];
  reboots: number;
  /** Resolves when the agent ends. */
  start(timing?: Partial<Timing>): Promise<void>;
}

export async function createRig(): Promise<Rig> {
  const api = await TestAgentApi.start();
  const folder = tempDir();
  const disk = fileDisk(folder.path);
  const commandLine = `console=ttyS0 sidero.mac=${NIC.mac} ${api.kernelArgs}`;
  const power = new AbortController();
  let running: Promise<void> | undefined;

  const rig: Rig = {
    ...{ api, dir: folder.path, disk, disks: [disk], lines: [], reboots: 0 },
    host: {
      commandLine: () => Promise.resolve(commandLine),
      smbios: () => Promise.resolve(undefined),
      hostname: () => Promise.resolve("rack-1"),
      interfaces: () => Promise.resolve([NIC]),
      lldpFrames: () => Promise.resolve([]),
      platform: () => Promise.resolve({ bootMode: "bios", secureBoot: false, tpmVersion: "", pciDevices: [] }),
      disks: () => Promise.resolve([...rig.disks]),
      ipmi: () => Promise.resolve(undefined),
      reboot() {
        rig.reboots++;
        return Promise.resolve();
      },
      log: (line) => void rig.lines.push(line),
    },
    start: (timing) =>
      (running = runAgent(rig.host, power.signal, { minRetryMs: 5, maxRetryMs: 40, addressPollMs: 20, ...timing })),
    async [Symbol.asyncDispose]() {
      power.abort();
      await Promise.allSettled([running]);
      await api.stop();
      await folder[Symbol.asyncDispose]();
    },
  };
  return rig;
}

/** Holds the disk's writes back from the `nth` on, until released. */
export function stallWrites(disk: FileDisk, nth: number): { reached: Promise<void>; release(): void; count(): number } {
  const [reached, released] = [Promise.withResolvers<undefined>(), Promise.withResolvers<undefined>()];
  let count = 0;
  disk.tamper = (device) => ({
    async write(data, offset) {
      if (++count >= nth) {
        reached.resolve(undefined);
        await released.promise;
      }
      await device.write(data, offset);
    },
  });
  return { reached: reached.promise, release: () => released.resolve(undefined), count: () => count };
}
