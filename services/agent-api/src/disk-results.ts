import type { Server, WipedDisk } from "@ingot/api";
import { SkipReason, WipeMethod } from "@ingot/proto";
import { invalid, type DiskResult } from "./requests.ts";

const skipReasons: Record<number, string> = {
  [SkipReason.ZERO_SIZE]: "ZeroSize",
  [SkipReason.READ_ONLY]: "ReadOnly",
  [SkipReason.OPTICAL]: "Optical",
  [SkipReason.VIRTUAL_MEDIA]: "VirtualMedia",
};

// A report of 256 disks must fit in a Server's annotations, which hold 256 KiB together.
const [serialKept, failureKept] = [64, 200];

function outcomeOf(
  { deviceName, outcome }: DiskResult,
  size: number,
  ordered: WipeMethod,
): Omit<WipedDisk, "deviceName"> {
  const failed = (reason: string): Omit<WipedDisk, "deviceName"> => ({
    outcome: "Failed",
    reason: reason.slice(0, failureKept).toWellFormed(),
  });
  switch (outcome.case) {
    case "failed":
      return failed(outcome.value || "no reason given");
    case "skipped": {
      const reason = skipReasons[outcome.value];
      if (!reason) throw invalid(`${deviceName} was skipped with no known reason.`);
      if (outcome.value === SkipReason.ZERO_SIZE && size > 0)
        return failed(`skipped as empty, but it has ${size} bytes`);
      return { outcome: "Skipped", reason };
    }
    case "wiped": {
      const { method, verifiedBytes } = outcome.value;
      const full = method === WipeMethod.FULL;
      if (!full && method !== WipeMethod.QUICK) throw invalid(`${deviceName} was wiped by no known method.`);
      if (!full && ordered === WipeMethod.FULL) return failed("wiped quickly, but a full wipe was ordered");
      if (full && verifiedBytes < size) return failed(`only ${verifiedBytes} of ${size} bytes were read back`);
      return { outcome: "Wiped", method: full ? "Full" : "Quick", verifiedBytes };
    }
  }
}

/** Holds a report against the inventory: it must speak of every disk, and of no other. */
export function wipedDisksOf(server: Server, results: DiskResult[], ordered: WipeMethod): WipedDisk[] {
  const devices = server.spec.hardware?.storage?.devices ?? [];
  const unreported = devices.find((device) => !results.some(({ deviceName }) => deviceName === device.deviceName));
  if (unreported)
    throw invalid(
      `The report has no result for ${unreported.deviceName ?? "a disk"}. Every disk of the inventory needs one.`,
    );

  return results.map((result) => {
    const { deviceName, serial } = result;
    const device = devices.find((each) => each.deviceName === deviceName && (each.serialNumber ?? "") === serial);
    if (!device) throw invalid(`The inventory has no ${deviceName} with that serial. Call RefreshInventory first.`);
    const serialNumber = serial.slice(0, serialKept).toWellFormed() || undefined;
    return { deviceName, serialNumber, ...outcomeOf(result, device.size ?? 0, ordered) };
  });
}
