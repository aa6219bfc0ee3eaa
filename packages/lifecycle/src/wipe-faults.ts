import type { Server, WipedDisk } from "@ingot/api";
import { countAccounted, disksReturned } from "./kept-disks.ts";
import { recordsOf, type Attempt, type WipeOrder } from "./records.ts";

const MASS_STORAGE_CLASS = "01";

/** Storage controllers that the agent could not drive, as entries of a wipe's record. Their disks were never seen. */
export function undrivenControllers({ spec }: Server): WipedDisk[] {
  return (spec.hardware?.pciDevices ?? [])
    .filter((device) => device.class?.startsWith(MASS_STORAGE_CLASS) && !device.driver)
    .map(({ address = "?", vendorId = "?", deviceId = "?" }) => ({
      deviceName: `PCI ${address} (${vendorId}:${deviceId})`,
      outcome: "Skipped",
      reason: "NoDriver",
    }));
}

function missingDisks(server: Server, disks: WipedDisk[]): string | undefined {
  const { holder } = recordsOf(server);
  if (holder) {
    const returned = disksReturned(holder, disks);
    const verb = disks.some(({ outcome }) => outcome === "Kept") ? "wiped or kept" : "wiped";
    if (returned < holder.disks) return `${holder.disks} disks were handed out, but only ${returned} could be ${verb}`;
  }
  if (countAccounted(disks) > 0 || holder?.disks === 0) return undefined;
  return disks.some(({ reason }) => reason === "USB")
    ? "the agent found only USB disks, which take wipePolicy.usb, so it may lack a driver"
    : "the agent found no disk to wipe, so it may lack a driver";
}

/** Why an attempt that ended with these disks leaves the server unclean. Empty if it does not. */
export function faultsOf(server: Server, order: WipeOrder, attempt: Attempt, disks: WipedDisk[]): string[] {
  const label = ({ deviceName, serialNumber }: WipedDisk): string =>
    serialNumber ? `${deviceName} (serial ${serialNumber})` : deviceName;
  const faults = disks.flatMap((disk) => {
    if (disk.outcome === "Failed") return `${label(disk)}: ${disk.reason ?? "failed"}`;
    const unverified = disk.outcome === "Wiped" && !disk.verifiedBytes && !attempt.stock;
    return unverified ? `${label(disk)}: nothing was read back` : [];
  });
  if (faults.length > 0) return faults;

  // A disk that a dead controller hides, or that has turned read-only, comes back some day with the data on it.
  // An operator who asks for the wipe vouches that it is gone.
  const missing = order.cause === "Requested" ? undefined : missingDisks(server, disks);
  if (missing === undefined) return [];
  const undriven = disks.filter(({ reason }) => reason === "NoDriver");
  return [missing, ...undriven.map(({ deviceName }) => `the storage controller at ${deviceName} has no driver`)];
}
