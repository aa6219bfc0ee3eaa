import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type RunningProcess, startProcess } from "@ingot/local-cluster";
import { type Chassis, type LabBmc, startBmc } from "./bmc.ts";
import { labContext } from "./context.ts";
import { createDiskImage, type DiskImage } from "./disk-image.ts";
import type { LabNetwork } from "./network.ts";
import { ovmfFiles, qemuArgs, type VmSpec, type Wiring } from "./qemu-args.ts";

export interface Vm extends Chassis, AsyncDisposable {
  readonly spec: VmSpec;
  /** Throws if it was made without one. */
  readonly bmc: LabBmc;
  disk(serial: string): DiskImage;
  /** All that it has printed on its serial port, over every boot. */
  console(): Promise<string>;
  /** How many times Linux has started on it. */
  kernelBoots(): Promise<number>;
}

/** Racks a machine, powered off. It tries its first disk before the network, unless its BMC is told otherwise. */
export async function createVm(network: LabNetwork, spec: VmSpec, { withBmc = false } = {}): Promise<Vm> {
  const dir = join(labContext().dir, spec.name);
  await mkdir(dir);
  const images = new Map<string, DiskImage>();
  for (const { serial, sizeBytes, usedBytes } of spec.disks) {
    images.set(serial, await createDiskImage(join(dir, `${serial}.img`), sizeBytes, usedBytes));
  }
  function disk(serial: string): DiskImage {
    const image = images.get(serial);
    if (!image) throw new Error(`${spec.name} has no disk ${serial}.`);
    return image;
  }

  const consoleLog = join(dir, "console.log");
  const uefiVariables = join(dir, "uefi-variables.fd");
  await writeFile(consoleLog, "");
  if (spec.firmware === "uefi") await copyFile(ovmfFiles(spec).variables, uefiVariables);
  const tap = await network.addPort();

  let qemu: RunningProcess | undefined;
  let crash: Error | undefined;
  let first: Wiring["first"] = "disk";

  const chassis: Chassis = {
    isOn: () => qemu !== undefined,
    bootsNext: () => first,
    bootNext: (device) => void (first = device),
    powerOn() {
      if (qemu) return;
      const imageOf: Wiring["imageOf"] = ({ serial }) => disk(serial).path;
      const args = qemuArgs(spec, { tap, consoleLog, uefiVariables, imageOf, bmcPort: bmc?.hostPort, first });
      const started = startProcess({
        name: spec.name,
        command: "qemu-system-x86_64",
        args,
        log: join(dir, "qemu.log"),
      });
      [qemu, first] = [started, "disk"];
      void started.exited.then(({ code }) => {
        if (code) crash = new Error(`QEMU failed to run ${spec.name}:\n${started.output()}`);
        if (qemu === started) qemu = undefined;
      });
    },
    async powerOff() {
      await qemu?.stop({ grace: 0 });
    },
  };
  const bmc = withBmc ? await startBmc(join(dir, "bmc"), await network.addAddress(), chassis) : undefined;

  const readConsole = (): Promise<string> => (crash ? Promise.reject(crash) : readFile(consoleLog, "latin1"));
  return {
    ...chassis,
    spec,
    disk,
    get bmc() {
      if (!bmc) throw new Error(`${spec.name} has no BMC.`);
      return bmc;
    },
    console: readConsole,
    kernelBoots: async () => (await readConsole()).split("] Linux version ").length - 1,
    async [Symbol.asyncDispose]() {
      await bmc?.[Symbol.asyncDispose]();
      await chassis.powerOff();
    },
  };
}
