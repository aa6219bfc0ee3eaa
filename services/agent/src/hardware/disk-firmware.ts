import { attribute, binaryAttribute } from "./sysfs.ts";

/** The ATA Information page holds IDENTIFY DEVICE from byte 60, and that has the version in words 23 to 26. */
const ATA_VERSION = { start: 60 + 2 * 23, end: 60 + 2 * 27 };

/** `disk` is its folder in /sys/block. */
export function diskFirmware(disk: string): string {
  // SCSI's own field has room for only four of a SATA disk's eight characters.
  const page = binaryAttribute(disk, "device/vpd_pg89");
  const ata =
    page.length < ATA_VERSION.end ? "" : page.subarray(ATA_VERSION.start, ATA_VERSION.end).swap16().toString();
  const others = ["firmware_rev", "fwrev", "rev"].map((name) => attribute(disk, "device", name));
  return [ata.replaceAll("\0", "").trim(), ...others].find(Boolean) ?? "";
}
