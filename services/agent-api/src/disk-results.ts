import type { Server, WipedDisk } from "@ingot/api";
import type { PlannedDisk, WipePlan } from "@ingot/lifecycle";
import { SkipReason, WipeMethod } from "@ingot/proto";
import { invalid, type DiskResult } from "./requests.ts";
import { skipReasons } from "./seen-disks.ts";

type Verdict = Omit<WipedDisk, "deviceName">;
type Ordered = WipePlan["method"];

/** Each way to wipe a disk: its name in the record, and the method that it is. */
const ways: Record<number, [name: string, is: Ordered]> = {
  [WipeMethod.QUICK]: ["Quick", "quick"],
  [WipeMethod.FULL]: ["Zero", "zero"],
  [WipeMethod.NVME_SANITIZE]: ["NVMeSanitize", "secure"],
  [WipeMethod.NVME_SANITIZE_CRYPTO]: ["NVMeSanitizeCrypto", "secure"],
  [WipeMethod.NVME_SANITIZE_OVERWRITE]: ["NVMeSanitizeOverwrite", "secure"],
  [WipeMethod.NVME_FORMAT]: ["NVMeFormat", "secure"],
  [WipeMethod.NVME_FORMAT_CRYPTO]: ["NVMeFormatCrypto", "secure"],
  [WipeMethod.ATA_SECURE_ERASE]: ["ATASecureErase", "secure"],
  [WipeMethod.ATA_SECURE_ERASE_ENHANCED]: ["ATASecureEraseEnhanced", "secure"],
};

// A report of 256 disks must fit in a Server's annotations, which hold 256 KiB together.
const [serialKept, failureKept] = [64, 240];

const failed = (reason: string): Verdict => ({
  outcome: "Failed",
  reason: reason.slice(0, failureKept).toWellFormed(),
});

function judgeWipe(
  { method, verifiedBytes, namespaceOnly }: Extract<DiskResult["outcome"], { case: "wiped" }>["value"],
  { deviceName, fate, raidVolume }: PlannedDisk,
  size: number,
  ordered: Ordered,
): Verdict {
  const [name, is] = ways[method] ?? [];
  if (!name) throw invalid(`${deviceName} was wiped by no known method.`);
  if (fate !== "Wiped") return failed("it was wiped, though the plan left it alone");
  if (is !== ordered && ordered !== "quick") return failed(`wiped by ${name}, but a ${ordered} wipe was ordered`);
  if (is === "zero" && verifiedBytes < size) return failed(`only ${verifiedBytes} of ${size} bytes were read back`);
  if (is === "secure" && raidVolume) return failed("it is a RAID volume, whose physical disks no erase reaches");
  const reason = raidVolume ? "VolumeOnly" : namespaceOnly ? "NamespaceOnly" : undefined;
  return { outcome: "Wiped", method: name, verifiedBytes, reason };
}

function judge({ deviceName, outcome }: DiskResult, planned: PlannedDisk, size: number, ordered: Ordered): Verdict {
  const asPlanned = { outcome: planned.fate, reason: planned.reason };
  switch (outcome.case) {
    case "failed":
      return failed(outcome.value || "no reason given");
    case "spared":
      return planned.fate === "Wiped" ? failed("it was left alone, though it was to be wiped") : asPlanned;
    case "skipped": {
      const reason = skipReasons[outcome.value];
      if (!reason) throw invalid(`${deviceName} was skipped with no known reason.`);
      if (outcome.value === SkipReason.ZERO_SIZE && size > 0)
        return failed(`skipped as empty, but it has ${size} bytes`);
      return planned.fate === "Kept" ? asPlanned : { outcome: "Skipped", reason };
    }
    case "wiped":
      return judgeWipe(outcome.value, planned, size, ordered);
  }
}

/** Holds a report against the inventory and the attempt's plan: it must speak of every disk, and of no other. */
export function wipedDisksOf(
  server: Server,
  results: DiskResult[],
  plan: Pick<WipePlan, "method" | "disks">,
  now: Date,
): WipedDisk[] {
  const devices = server.spec.hardware?.storage?.devices ?? [];
  const unreported = [...devices, ...(plan.disks ?? [])].find(
    (device) => !results.some(({ deviceName }) => deviceName === device.deviceName),
  );
  if (unreported)
    throw invalid(
      `The report has no result for ${unreported.deviceName ?? "a disk"}. Every disk of the inventory needs one.`,
    );

  return results.map((result) => {
    const { deviceName, serial, ageMs } = result;
    const device = devices.find((each) => each.deviceName === deviceName && (each.serialNumber ?? "") === serial);
    if (!device) throw invalid(`The inventory has no ${deviceName} with that serial. Call RefreshInventory first.`);
    const planned = plan.disks?.find((each) => each.deviceName === deviceName) ?? { deviceName, fate: "Wiped" };
    const verdict = judge(result, planned, device.size ?? 0, plan.method);
    const wasWritten = verdict.outcome === "Wiped" || verdict.outcome === "Failed";
    return {
      deviceName,
      serialNumber: serial.slice(0, serialKept).toWellFormed() || undefined,
      usb: planned.usb,
      ...verdict,
      time: wasWritten ? new Date(now.getTime() - ageMs).toISOString() : undefined,
    };
  });
}
