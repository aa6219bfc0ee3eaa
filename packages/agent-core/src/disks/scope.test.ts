import { expect, test } from "@jest/globals";
import { SkipReason, WipeMethod } from "@ingot/proto";
import { followPlan } from "./follow-plan.ts";
import { isRaidVolume } from "./raid.ts";
import { selectDisks, skipReasonOf } from "./scope.ts";

const disk = { deviceName: "/dev/sda", serial: "", type: "ssd", sizeBytes: 512, vendor: "", model: "" };

test.each([
  ["ATEN", "Virtual Floppy", true],
  ["iLO", "Virtual Media", true],
  ["Cisco", "vKVM-Mapped vHDD", true],
  ["iDRAC", "LCDRIVE", true],
  ["OpenBMC", "Virtual Media De", true],
  ["DELL", "IDSDM", false],
  ["HP", "Virtual Vault", false],
  ["iODD", "Virtual Disk", false],
  ["Virtuals", "Backup", false],
])("the USB disk %s %s is a BMC's virtual media: %s", (vendor, model, isVirtual) => {
  expect(skipReasonOf({ ...disk, usb: true, vendor, model }) === SkipReason.VIRTUAL_MEDIA).toBe(isVirtual);
});

test.each([
  ["megaraid_sas", "DELL", "PERC H730P Mini", true],
  ["megaraid_sas", "Unheard", "Of", true],
  ["smartpqi", "HPE", "LOGICAL VOLUME", true],
  ["mpt3sas", "LSI", "Logical Volume", true],
  ["mpt3sas", "Dell", "Virtual Disk", true],
  ["ahci", "ATA", "DELLBOSS VD", true],
  ["ahci", "ATA", "MARVELL Raid VD", true],
  [undefined, "", "HPE NS204i-p Gen10+ Boot Controller", true],
  ["megaraid_sas", "ATA", "ST18000NM000J", false],
  ["smartpqi", "SEAGATE", "ST600MM0006", false],
  ["ahci", "ATA", "Samsung SSD 870", false],
  ["storvsc_host", "Msft", "Virtual Disk", false],
])("behind %s, %s %s is a RAID volume: %s", (driver, vendor, model, isVolume) => {
  expect(isRaidVolume({ ...disk, driver, vendor, model })).toBe(isVolume);
});

test("keeping every disk that can be reported does not hide those that cannot", async () => {
  const disks = selectDisks(Array.from({ length: 257 }, () => ({ ...disk })));
  const options = { signal: new AbortController().signal, log: () => undefined };
  const results = await followPlan(disks, { method: WipeMethod.QUICK, wipe: [] }, options);
  expect(results.at(-1).outcome).toEqual({ case: "failed", value: expect.stringContaining("detach the rest") });
});
