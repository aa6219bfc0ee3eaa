import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { fakeSysfs } from "../testing/fake-sysfs.ts";
import { diskFirmware } from "./disk-firmware.ts";
import { readPlatform } from "./platform.ts";

const secureBoot = "SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

test.each([
  ["a BIOS", {}, "bios", false],
  ["UEFI with Secure Boot on", { [`efi/efivars/${secureBoot}`]: Uint8Array.of(6, 0, 0, 0, 1) }, "uefi", true],
  ["UEFI with it off", { [`efi/efivars/${secureBoot}`]: Uint8Array.of(6, 0, 0, 0, 0) }, "uefi", false],
  ["UEFI that lacks it", { "efi/efivars/BootOrder": "" }, "uefi", false],
  ["UEFI whose variables cannot be read", { "efi/systab": "" }, "uefi", undefined],
])("reads %s", async (_, files, bootMode, secureBoot) => {
  await using sys = fakeSysfs();
  sys.write("firmware", files);
  expect(readPlatform(sys.path)).toEqual({ bootMode, secureBoot, tpmVersion: "", pciDevices: [] });
});

test("reads the TPM, and the PCI devices that are not virtual functions", async () => {
  await using sys = fakeSysfs();
  const nic = { class: "0x020000", vendor: "0x8086", device: "0x159b" };
  sys.add("class/tpm/tpm0", { tpm_version_major: "1" });
  sys.add("bus/pci/devices/0000:3b:00.0", nic);
  sys.add("bus/pci/devices/0000:3b:01.0", { ...nic, "physfn/class": "0x020000" });
  mkdirSync(join(sys.path, "bus/pci/drivers/ice"), { recursive: true });
  symlinkSync(join(sys.path, "bus/pci/drivers/ice"), join(sys.path, "bus/pci/devices/0000:3b:00.0/driver"));
  expect(readPlatform(sys.path)).toMatchObject({
    tpmVersion: "1.2",
    pciDevices: [{ address: "0000:3b:00.0", classCode: 0x020000, vendorId: 0x8086, deviceId: 0x159b, driver: "ice" }],
  });
});

test.each([
  ["NVMe", { firmware_rev: "GDC5902Q" }, "GDC5902Q"],
  ["SAS", { rev: "E004" }, "E004"],
  ["SATA", { rev: "104Q", vpd_pg89: Buffer.from(`${"\0".repeat(106)}XH7T01Q4`) }, "HXT7104Q"],
])("reads the firmware version of a disk on %s", async (_, files, version) => {
  await using sys = fakeSysfs();
  sys.write("block/disk/device", files);
  expect(diskFirmware(join(sys.path, "block/disk"))).toBe(version);
});
