import { afterAll, expect, test } from "@jest/globals";
import { tempDir } from "@ingot/local-cluster";
import { DiskType, SkipReason } from "@ingot/proto";
import { buildSmbios, parseSmbios, type Smbios } from "@ingot/smbios";
import { skipReasonOf } from "./disks/scope.ts";
import type { Host, HostPlatform } from "./host.ts";
import { selectInterfaces } from "./interfaces.ts";
import { takeInventory } from "./inventory.ts";
import { parseCommandLine } from "./kernel-args.ts";
import { Credentials } from "./attestation/credentials.ts";
import { Links } from "./links/links.ts";
import { fileDisk } from "./testing/file-disk.ts";
import { NIC } from "./testing/rig.ts";
import { DEFAULT_TIMING } from "./timing.ts";

const folder = tempDir();
afterAll(() => folder[Symbol.asyncDispose]());

const empty = parseSmbios(new Uint8Array());
const uuid = "4c4c4544-0039-3010-8048-b7c04f384432";
const cpu = {
  ...{ socket: "CPU1", populated: true, manufacturer: "AMD", version: "EPYC", serialNumber: "C1" },
  ...{ maxSpeedMhz: 4000, currentSpeedMhz: 2400, coreCount: 64, threadCount: 128 },
};
const dimm = {
  ...{ locator: "A1", populated: true, manufacturer: "Micron", partNumber: "MT18", serialNumber: "M1" },
  ...{ type: "DDR4", sizeMb: 65536, speedMts: 3200, configuredSpeedMts: 2933 },
};
const platform = { bootMode: "uefi", secureBoot: true, tpmVersion: "2.0", pciDevices: [] } as HostPlatform;
const nic = (n: number) => ({ ...NIC, index: n, mac: `02:00:00:00:01:${n.toString(16).padStart(2, "0")}` });

async function inventoryOf(table: Partial<Smbios>, parts: Partial<Host> = {}) {
  const host = {
    smbios: async () => buildSmbios({ ...empty, system: { ...empty.system, uuid }, ...table }),
    hostname: async () => "rack-1",
    interfaces: async () => [NIC],
    disks: async () => [],
    platform: async () => platform,
    ...parts,
  } as Host;
  const credentials = new Credentials(host, DEFAULT_TIMING, () => undefined);
  const agent = { host, credentials, links: new Links(host, DEFAULT_TIMING), bootMac: NIC.mac, timing: DEFAULT_TIMING };
  return (await takeInventory(agent, new AbortController().signal)).inventory;
}

test("lists populated sockets and slots, and every disk", async () => {
  const disk = fileDisk(folder.path, { type: "nvme", deviceName: "/dev/nvme0n1", wwid: "eui.01" });
  const inventory = await inventoryOf(
    { processors: [cpu, { ...cpu, populated: false }], memoryDevices: [{ ...dimm, populated: false }, dimm] },
    { disks: async () => [disk] },
  );
  expect(inventory).toMatchObject({
    system: { uuid },
    processors: [{ manufacturer: "AMD", productName: "EPYC", speedMhz: 2400, coreCount: 64, threadCount: 128 }],
    memoryModules: [{ productName: "MT18", serialNumber: "M1", type: "DDR4", sizeMb: 65536, speedMts: 3200 }],
    disks: [{ deviceName: "/dev/nvme0n1", type: DiskType.NVME, sizeBytes: 8388608n, wwid: "eui.01", content: "" }],
  });
});

test("reports firmware versions, cut short, and the BMC's if SMBIOS lists it", async () => {
  const firmwareComponents = [
    { name: "Voltage Regulator", version: "9" },
    { name: "BMC Firmware", version: "7.10" },
  ];
  const inventory = await inventoryOf(
    { bios: { vendor: "AMI", version: "v".repeat(99), releaseDate: "01/02/2026" }, firmwareComponents },
    {
      disks: async () => [fileDisk(folder.path, { firmwareVersion: "GDC5902Q" })],
      interfaces: async () => [{ ...NIC, driver: "ice", firmwareVersion: "4.40\n0x8001" }],
    },
  );
  expect(inventory).toMatchObject({
    firmware: { biosVersion: "v".repeat(64), bmcVersion: "7.10", bootMode: "uefi", secureBoot: true },
    disks: [{ firmwareVersion: "GDC5902Q" }],
    interfaces: [{ driver: "ice", firmwareVersion: "4.40 0x8001" }],
    tpmVersion: "2.0",
  });
});

test("lists the PCI devices that tell machines apart, and counts no console as a GPU", async () => {
  const pci = (address: string, classCode: number, vendorId: number, deviceId = 1) => {
    return { address, classCode, vendorId, deviceId, driver: "" };
  };
  const pciDevices = [
    ...[pci("bridge", 0x060400, 0x8086), pci("uncore", 0x088000, 0x8086), pci("usb", 0x0c0330, 0x8086)],
    ...[pci("aspeed", 0x030000, 0x1a03), pci("es1000", 0x030000, 0x1002, 0x515e), pci("gaudi", 0x120000, 0x1da3)],
    ...Array(70).fill(pci("nvme", 0x010802, 0x144d)),
    ...[pci("h100", 0x030200, 0x10de, 0x2330), pci("mi300", 0x120000, 0x1002), pci("radeon", 0x030000, 0x1002)],
  ];
  const inventory = await inventoryOf({}, { platform: async () => ({ ...platform, pciDevices }) });
  const listed = inventory.pciDevices.map(({ address }) => address);
  expect(listed).toEqual(["aspeed", "es1000", "gaudi", ...Array(61).fill("nvme")]);
  expect(inventory.gpus).toMatchObject([
    { address: "h100", class: "0302", vendorId: "10de", deviceId: "2330" },
    { address: "mi300" },
    { address: "radeon", deviceId: "0001" },
  ]);
});

test("does without SMBIOS", async () => {
  expect(await inventoryOf({}, { smbios: async () => undefined })).toMatchObject({ system: { uuid: "" } });
});

test("cuts what firmware says to what agent-api accepts", async () => {
  const inventory = await inventoryOf(
    {
      system: { ...empty.system, uuid, productName: `a\u001b[0m${"x".repeat(250)}😀` },
      processors: Array(70).fill(cpu),
      memoryDevices: Array(300).fill({ ...dimm, speedMts: 2 ** 30 }),
    },
    { hostname: async () => "h".repeat(300) },
  );
  expect(inventory.hostname).toHaveLength(256);
  expect(inventory.system?.productName).toBe(`a [0m${"x".repeat(250)}\ufffd`);
  expect([inventory.processors.length, inventory.memoryModules.length]).toEqual([64, 256]);
  expect(inventory.memoryModules[0]?.speedMts).toBe(0);
});

test("with too many disks, drops those out of scope first, and otherwise does not pass for blank", async () => {
  const small = fileDisk(folder.path, { sizeBytes: 4096 });
  const many = (count: number, facts = {}) => Array.from({ length: count }, () => ({ ...small, ...facts }));

  const fitting = await inventoryOf({}, { disks: async () => [...many(9, { readOnly: true }), ...many(256)] });
  expect(fitting.disks.map(({ skipReason, content }) => [skipReason, content])).toEqual(Array(256).fill([0, ""]));

  const { disks } = await inventoryOf({}, { disks: async () => many(257) });
  expect(disks).toHaveLength(256);
  expect(disks.at(-1)?.content).toMatch(/^unreadable: .* has 257 disks and only 256 can be reported/);
});

test.each([
  ["an iDRAC floppy", { usb: true, vendor: "iDRAC", model: "Virtual Floppy" }, SkipReason.VIRTUAL_MEDIA],
  ["an AMI drive", { usb: true, vendor: "AMI", model: "Virtual HDisk0" }, SkipReason.VIRTUAL_MEDIA],
  ["an OpenBMC image", { usb: true, vendor: "Linux", model: "File-Stor Gadget" }, SkipReason.VIRTUAL_MEDIA],
  ["a RAID volume", { vendor: "DELL", model: "Virtual Disk" }, SkipReason.UNSPECIFIED],
  ["a USB stick", { usb: true, vendor: "SanDisk", model: "Ultra" }, SkipReason.UNSPECIFIED],
  ["the SD card behind an iLO", { usb: true, vendor: "HP iLO", model: "Internal SD-CARD" }, SkipReason.UNSPECIFIED],
])("judges the scope of %s", (_, facts, reason) => {
  expect(skipReasonOf(fileDisk(folder.path, facts))).toBe(reason);
});

test("leaves out MACs that identify nobody, unless the machine booted from one", () => {
  const all = [nic(1), { ...nic(2), randomMac: true }, { ...nic(3), usb: true }, { ...NIC, mac: "00:00:00:00:00:00" }];
  expect(selectInterfaces(all, nic(1).mac).map(({ index }) => index)).toEqual([1]);
  expect(selectInterfaces(all, nic(3).mac).map(({ index }) => index)).toEqual([1, 3]);
});

test("keeps the boot interface among the first 64, and folds a VLAN into its parent up to 32 addresses", () => {
  const vlan = { ...nic(0), name: "eth0.7", addresses: Array.from({ length: 40 }, (_, n) => `10.7.0.${n}/24`) };
  const selected = selectInterfaces([...Array.from({ length: 70 }, (_, n) => nic(n)), vlan], nic(69).mac);
  expect(selected).toHaveLength(64);
  expect(selected.at(-1)?.mac).toBe(nic(69).mac);
  expect(selected[0]).toEqual({ ...nic(0), addresses: [...NIC.addresses, ...vlan.addresses.slice(0, 31)] });
});

test("splits a command line as the kernel does", () => {
  expect([...parseCommandLine('quiet a=1 note="x ingot.api=y" url=h?t=1 a=2\n')]).toEqual([
    ["quiet", ""],
    ["a", "2"],
    ["note", "x ingot.api=y"],
    ["url", "h?t=1"],
  ]);
});
