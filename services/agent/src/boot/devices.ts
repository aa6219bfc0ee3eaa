import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attribute, entries, has } from "../hardware/sysfs.ts";

const POLL_MS = 500;
const MAX_WAIT_MS = 5 * 60_000;
/** Direct access, magneto-optical, simplified direct access and zoned: what the sd driver makes disks of. */
const SCSI_DISK_TYPES = ["0", "7", "14", "20"];
const NVME_STARTING = ["new", "resetting", "connecting"];
const PCI_MASS_STORAGE = "0x01";

interface Options {
  sys: string;
  /** How long nothing must change. */
  quietMs: number;
  loadDrivers: (aliases: string[]) => Promise<void>;
  log: (message: string) => void;
  clock?: { now(): number; sleep(ms: number): Promise<void> };
}

/**
 * Stands in for udev. `settle` loads the driver of each device, and of each device that those drivers find, until
 * no scan is under way and nothing has appeared for a while. No driver says when it has found its last disk, and a
 * disk that is missed is not wiped, so every listing of the disks settles first. That is quick if nothing changed.
 */
export function watchDevices(options: Options): { settle: () => Promise<void> } {
  const { sys, quietMs, loadDrivers, log, clock = { now: () => performance.now(), sleep } } = options;
  const tried = new Set<string>();
  const givenUp = new Set<string>();
  const warned = new Set<string>();
  let seen = "";
  let changedAt = clock.now();

  function warnOnce(message: string): void {
    if (!warned.has(message)) log(message);
    warned.add(message);
  }

  async function settle(): Promise<void> {
    const deadline = clock.now() + MAX_WAIT_MS;
    for (;;) {
      const devices = busDevices(sys);
      const present = [...devices, ...entries(sys, "block")].join();
      const scans = scansUnderWay(sys).filter((scan) => !givenUp.has(scan));
      if (present !== seen || scans.length > 0) {
        const fresh = [...new Set(devices.map(aliasOf))].filter((alias) => alias && !tried.has(alias));
        if (fresh.length > 0) await loadDrivers(fresh);
        for (const alias of fresh) tried.add(alias);
        [seen, changedAt] = [present, clock.now()];
      } else if (clock.now() - changedAt >= quietMs) {
        break;
      }
      if (clock.now() >= deadline) {
        for (const scan of scans) givenUp.add(scan);
        log(`Warning: gave up waiting for ${scans.join(", ") || "devices to stop changing"}. A disk may be missing`);
        break;
      }
      await clock.sleep(POLL_MS);
    }
    for (const controller of undrivenControllers(sys)) {
      warnOnce(`Warning: no driver runs storage controller ${controller}. Its disks are neither listed nor wiped`);
    }
  }

  return { settle };
}

function busDevices(sys: string): string[] {
  return entries(sys, "bus").flatMap((bus) => children(sys, "bus", bus, "devices"));
}

function children(...path: string[]): string[] {
  return entries(...path).map((name) => join(...path, name));
}

/** Some devices, such as USB hubs and processors, give their alias only in uevent. */
function aliasOf(device: string): string {
  return /^MODALIAS=(.+)$/m.exec(attribute(device, "uevent"))?.[1] ?? "";
}

function scansUnderWay(sys: string): string[] {
  const nvme = entries(sys, "class/nvme").filter((name) =>
    NVME_STARTING.includes(attribute(sys, "class/nvme", name, "state")),
  );
  // A disk that is still spinning up is a SCSI device that has no block device yet.
  const scsi = entries(sys, "bus/scsi/devices").filter((name) => {
    const device = join(sys, "bus/scsi/devices", name);
    return SCSI_DISK_TYPES.includes(attribute(device, "type")) && has(device, "driver") && !has(device, "block");
  });
  return [...nvme.map((name) => `controller ${name}`), ...scsi.map((name) => `SCSI disk ${name}`)];
}

function undrivenControllers(sys: string): string[] {
  return entries(sys, "bus/pci/devices").flatMap((address) => {
    const device = join(sys, "bus/pci/devices", address);
    if (!attribute(device, "class").startsWith(PCI_MASS_STORAGE) || has(device, "driver")) return [];
    return [`${address} (${attribute(device, "vendor")}:${attribute(device, "device")})`];
  });
}
