import { hostname } from "node:os";
import { type Host, type HostDisk, openBlockDevice } from "@ingot/agent-core";
import type { IpmiTransport } from "@ingot/bmc";
import { modprobe } from "./boot/programs.ts";
import { listDisks } from "./hardware/disks.ts";
import { drivePorts } from "./hardware/drive-ports.ts";
import { efiVariables } from "./hardware/efi-variables.ts";
import { discard, zeroOut } from "./hardware/ioctl.ts";
import { openIpmi } from "./hardware/ipmi.ts";
import { kexec } from "./hardware/kexec.ts";
import { findMachineKey } from "./hardware/machine-key.ts";
import { readPlatform } from "./hardware/platform.ts";
import { listenOnPorts } from "./hardware/ports.ts";
import { readSmbios } from "./hardware/smbios.ts";
import { has } from "./hardware/sysfs.ts";
import { openTpm } from "./hardware/tpm.ts";

interface Machine {
  commandLine: string;
  log: (message: string) => void;
  /** Resolves once every device that is going to appear has done so. */
  settle: () => Promise<void>;
  reboot: () => Promise<void>;
}

export function linuxHost({ commandLine, log, settle, reboot }: Machine): Host {
  let ipmi: IpmiTransport | undefined;
  async function disks(): Promise<HostDisk[]> {
    await settle();
    return listDisks(
      "/sys",
      (path, options) => openBlockDevice(path, { ...options, kind: "block-device", discard, zeroOut }),
      drivePorts,
    );
  }
  return {
    log,
    reboot,
    kexec,
    efiVariables: () => Promise.resolve(has("/sys/firmware/efi") ? efiVariables : undefined),
    commandLine: () => Promise.resolve(commandLine),
    smbios: () => readSmbios("/sys"),
    // The kernel's name for a machine that DHCP did not name.
    hostname: () => Promise.resolve(hostname() === "(none)" ? "" : hostname()),
    ...listenOnPorts(log),
    platform: () => Promise.resolve(readPlatform("/sys")),
    disks,
    tpm: openTpm,
    machineKey: async () => findMachineKey(await disks()),
    async ipmi() {
      // These drivers configure the BMC as they load, so they wait until the machine has been accepted.
      if (!ipmi) await modprobe(["ipmi_si", "ipmi_ssif", "ipmi_devintf"]);
      return (ipmi ??= openIpmi("/dev/ipmi0"));
    },
  };
}
