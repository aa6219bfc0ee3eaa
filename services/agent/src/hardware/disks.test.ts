import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import type { BlockDevice } from "@ingot/agent-core";
import { type FakeSysfs, fakeSysfs } from "../testing/fake-sysfs.ts";
import { listDisks, type OpenDevice } from "./disks.ts";

let sys: FakeSysfs;
beforeEach(() => {
  sys = fakeSysfs();
});
afterEach(() => sys[Symbol.asyncDispose]());

const neverOpens: OpenDevice = () => Promise.reject(new Error("listing must open nothing"));
const ports = { ata: neverOpens, nvme: neverOpens };
const list = () => listDisks(sys.path, neverOpens, ports);
const plain = { size: "2048", ro: "0", "queue/rotational": "0" };
const scsi = { ...plain, "device/scsi_level": "7", "device/type": "0" };

test("describes a SATA disk", () => {
  sys.add("block/sda", {
    ...scsi,
    size: "35156656128",
    "queue/rotational": "1",
    "device/vendor": "ATA     ",
    "device/model": "ST18000NM000J-2T",
    "device/wwid": "naa.5000c500aaaaaaaa",
    "device/vpd_pg80": Buffer.from("\x00\x80\x00\x0c   ZR5AAAAA\0trailing", "latin1"),
  });
  expect(list()).toEqual([
    {
      deviceName: "/dev/sda",
      path: "",
      volumes: expect.any(Function),
      type: "hdd",
      firmwareVersion: "",
      sizeBytes: 18_000_207_937_536,
      vendor: "ATA",
      model: "ST18000NM000J-2T",
      serial: "ZR5AAAAA",
      wwid: "naa.5000c500aaaaaaaa",
      uuid: "",
      readOnly: false,
      usb: false,
      drive: { protocol: "ata", open: expect.any(Function) },
      open: expect.any(Function),
    },
  ]);
});

test.each<[string, Record<string, string>, object]>([
  [
    "nvme0n1",
    { "device/serial": "S4EW  ", wwid: "eui.01", uuid: "u-1", "queue/logical_block_size": "4096" },
    { type: "nvme", serial: "S4EW", wwid: "eui.01", uuid: "u-1", sizeBytes: 1024 * 1024 },
  ],
  ["vda", { serial: "V1", "device/vendor": "0x1af4" }, { type: "ssd", serial: "V1", vendor: "" }],
  ["mmcblk0", { "device/name": "SD32G", "device/serial": "0x1a" }, { type: "sd", model: "SD32G", serial: "0x1a" }],
  ["sr0", { ...scsi, "device/type": "5" }, { type: "optical" }],
  ["sdb", { ...scsi, size: "0", ro: "1", "device/vpd_pg80": "" }, { sizeBytes: 0, readOnly: true, serial: "" }],
  ["cciss!c0d0", {}, { deviceName: "/dev/cciss/c0d0" }],
  ["mdnew0", { "queue/rotational": "" }, { deviceName: "/dev/mdnew0", type: "unknown" }],
])("describes %s", (name, files, expected) => {
  sys.add(`block/${name}`, { ...plain, ...files });
  expect(list()).toMatchObject([expected]);
});

test("knows a USB disk by its place on the bus", () => {
  sys.add("block/sda", scsi, "pci0000:00/0000:00:14.0/usb2/2-1/2-1:1.0/host6");
  expect(list()).toMatchObject([{ usb: true }]);
});

test("names the driver of a SCSI disk's controller, and the subsystem of an NVMe namespace", () => {
  sys.add("block/sda", { ...scsi, "device/vendor": "DELL" }, "pci0000:00/0000:18:00.0/host2/target2:2:0");
  sys.write("class/scsi_host/host2", { proc_name: "megaraid_sas" });
  sys.add("block/nvme0n2", { ...plain, "device/serial": "S4", "device/subsysnqn": "nqn.1" });
  expect(list()).toMatchObject([
    { drive: { protocol: "nvme", subsystem: "nqn.1 S4" } },
    { driver: "megaraid_sas", drive: undefined },
  ]);
});

test("leaves out virtual devices and the hidden paths of an NVMe namespace", () => {
  for (const name of ["loop0", "ram15", "zram0", "nbd0", "dm-3", "md127"]) sys.add(`block/${name}`, plain, "virtual");
  sys.add("block/nvme0c0n1", { ...plain, hidden: "1" });
  sys.add("block/nvme0n1", { ...plain, hidden: "0" }, "virtual/nvme-subsystem");
  expect(list().map(({ deviceName }) => deviceName)).toEqual(["/dev/nvme0n1"]);
});

test("leaves out the image that HTTP boot left in RAM, and no other persistent memory", () => {
  const regions = [
    [{ mappings: "0", "nfit/range_index": "1" }, "140000"],
    [{ mappings: "1", "nfit/range_index": "2" }, "140000"],
    [{ mappings: "0" }, "140000"],
    [{ mappings: "0", "nfit/range_index": "4" }, "2097152"],
  ] as const;
  for (const [index, [region, size]] of regions.entries()) {
    const namespace = `ndbus0/region${index}/namespace${index}.0`;
    sys.write(`devices/ndbus0/region${index}`, region);
    sys.add(`block/pmem${index}`, { ...plain, size }, `${namespace}/block`);
    symlinkSync(join(sys.path, "devices", namespace), join(sys.path, `block/pmem${index}/device`));
  }
  expect(list().map(({ deviceName }) => deviceName)).toEqual(["/dev/pmem1", "/dev/pmem2", "/dev/pmem3"]);
});

test("never takes an unreadable size for an empty drive", () => {
  sys.add("block/sda", { ro: "0" });
  expect(list).toThrow("the size of /dev/sda cannot be read");
});

test("opens a disk with its geometry, unless another has taken its name", async () => {
  sys.add("block/sda", { ...scsi, "device/vendor": "ATA", diskseq: "3", "queue/logical_block_size": "4096" });
  const calls: unknown[] = [];
  const [disk] = listDisks(
    sys.path,
    async (...args) => {
      calls.push(args);
      return { close: async () => void calls.push("closed") } as BlockDevice;
    },
    { ata: async () => ({ [Symbol.asyncDispose]: async () => void calls.push("port closed") }) },
  );

  await disk!.open("read");
  expect(calls).toEqual([["/dev/sda", { access: "read", sizeBytes: 1024 * 1024, sectorSize: 4096 }]]);

  sys.write("block/sda", { diskseq: "4" });
  await expect(disk!.open("write")).rejects.toThrow("/dev/sda was replaced");
  await expect(disk!.drive!.open()).rejects.toThrow("/dev/sda was replaced");
  expect(calls.slice(-2)).toEqual(["closed", "port closed"]);
});
