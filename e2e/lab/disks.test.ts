import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { type Server, servers, type WipedDisk, type WipePolicy } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { createDiskImage, type DiskImage } from "../src/lab/disk-image.ts";
import { afterBoot, createVm, labContext, MIB, startLabStack, startNetwork, story } from "../src/lab/index.ts";
import type { LabStack, Vm } from "../src/lab/index.ts";
import type { VmSpec } from "../src/lab/qemu-args.ts";
import { findingsOn, makeUsedDisk, USED_DISK_BYTES as sizeBytes } from "../src/lab/used-disk.ts";

// None of these disks honours a discard, so whatever is gone was overwritten or erased.
const used: VmSpec = {
  name: "used",
  firmware: "bios",
  uuid: "d15c0000-0000-4000-8000-000000000001",
  serial: "LAB-USED",
  mac: "52:54:00:77:03:01",
  disks: [
    { bus: "nvme", serial: "NVME", sizeBytes },
    { bus: "sata", serial: "SATA", sizeBytes },
    { bus: "sata", serial: "KEPT", sizeBytes },
    { bus: "virtio", serial: "LOCKED", sizeBytes, readOnly: true },
  ],
};

const mixed: VmSpec = {
  name: "mixed",
  firmware: "bios",
  uuid: "d15c0000-0000-4000-8000-000000000002",
  serial: "LAB-MIXED",
  mac: "52:54:00:77:03:02",
  disks: [
    { bus: "nvme", serial: "FLASH", sizeBytes: 16 * MIB, sectorSize: 4096 },
    { bus: "sata", serial: "PLAIN", sizeBytes: 8 * MIB },
    { bus: "megaraid", serial: "VOLUME", sizeBytes: 8 * MIB, inquiry: { vendor: "ACME", product: "Array" } },
  ],
};

const parts = new AsyncDisposableStack();
let stack: LabStack;
let usedVm: Vm;
let mixedVm: Vm;
let usedBytes: Buffer;
let namespaces: [wiped: DiskImage, kept: DiskImage];

/** A drive with two namespaces, a disk that fails from its first write on, and a controller that the agent has no driver for. */
async function oddHardware(): Promise<string[]> {
  const path = (name: string): string => join(labContext().dir, name);
  namespaces = [await createDiskImage(path("ns1.img"), 8 * MIB), await createDiskImage(path("ns2.img"), 6 * MIB)];
  await createDiskImage(path("bad.img"), 8 * MIB);
  await writeFile(path("bad.conf"), '[inject-error]\nevent = "write_aio"\nerrno = "5"\n');
  return [
    ...["-device", "nvme,id=shared,serial=SHARED"],
    ...namespaces.flatMap((image, index) => [
      ...["-drive", `if=none,id=ns${index},format=raw,file=${image.path}`],
      ...["-device", `nvme-ns,bus=shared,drive=ns${index},eui64=${index + 1}`],
    ]),
    ...["-drive", `if=none,id=bad,format=raw,werror=report,file=blkdebug:${path("bad.conf")}:${path("bad.img")}`],
    ...["-device", "virtio-blk-pci,drive=bad,serial=BAD", "-device", "am53c974"],
  ];
}

beforeAll(async () => {
  const network = parts.use(await startNetwork());
  [stack, usedBytes] = await Promise.all([startLabStack(network).then((each) => parts.use(each)), makeUsedDisk()]);
  usedVm = parts.use(await createVm(network, used));
  mixedVm = parts.use(await createVm(network, { ...mixed, extraArgs: await oddHardware() }));
  for (const { serial } of used.disks) await writeFile(usedVm.disk(serial).path, usedBytes);
  for (const vm of [usedVm, mixedVm]) {
    vm.bootNext("network");
    vm.powerOn();
  }
});

afterAll(() => parts.disposeAsync());

/** Has the machine wiped under a policy, and gives its Server once that has ended, well or badly. */
async function wipe(vm: Vm, wipePolicy: WipePolicy): Promise<Server> {
  const before = await afterBoot(() => stack.serverOf(vm));
  const annotations = before.spec.accepted ? { "ingot.dev/wipe": before.status.wipeCode } : {};
  await stack.kube.patch(servers, before, { metadata: { annotations }, spec: { accepted: true, wipePolicy } });
  return afterBoot(async () => {
    const server = await stack.serverOf(vm);
    expect(server.status?.lastWipe?.time).not.toBe(before.status?.lastWipe?.time);
    expect(["Available", "Quarantined"]).toContain(server.status.phase);
    return server;
  });
}

const recordsOf = ({ status }: Server, serial: string): WipedDisk[] =>
  status.lastWipe.disks.filter(({ serialNumber }) => serialNumber === serial);
const readyMessage = ({ status }: Server): string => findCondition(status.conditions, "Ready").message;

describe("a machine whose disks were in use", () => {
  const step = story();

  test(
    "has a GPT, ext4, mdraid and LVM that wipefs and sgdisk see",
    step(async () => {
      const raid = ["linux_raid_member"];
      for (const serial of ["NVME", "SATA"]) {
        expect(await findingsOn(usedVm.disk(serial).path)).toEqual({
          partitions: 5,
          disk: ["PMBR", "gpt"],
          volumes: [["ext4"], raid, raid, raid, ["LVM2_member"]],
        });
      }
    }),
  );

  test(
    "has none after a quick wipe, and its kept and read-only disks are as they were",
    step(async () => {
      const server = await wipe(usedVm, { method: "quick", keep: [{ serialNumber: "KEPT" }] });
      expect(readyMessage(server)).toBe("The server is clean and free.");

      for (const serial of ["NVME", "SATA"]) {
        const image = usedVm.disk(serial);
        expect(await findingsOn(image.path)).toEqual({ partitions: 0, disk: [], volumes: [[], [], [], [], []] });
        // It was the signatures that went, not everything.
        expect(await image.countNonZero()).toBeGreaterThan(10 * MIB);
        expect(recordsOf(server, serial)).toMatchObject([
          { outcome: "Wiped", method: "Quick", time: expect.any(String) },
        ]);
      }
      for (const serial of ["KEPT", "LOCKED"]) expect((await usedVm.disk(serial).read()).equals(usedBytes)).toBe(true);
      expect(recordsOf(server, "KEPT")).toMatchObject([{ outcome: "Kept" }]);
      expect(recordsOf(server, "LOCKED")).toMatchObject([{ outcome: "Skipped", reason: "ReadOnly" }]);
      await usedVm.powerOff();
    }),
  );
});

describe("a machine with disks of every sort", () => {
  const step = story();
  let keep: WipePolicy["keep"];

  test(
    "a secure wipe formats NVMe, spares a kept namespace, and fails on the disks that cannot erase themselves",
    step(async () => {
      const { spec } = await afterBoot(() => stack.serverOf(mixedVm));
      keep = [{ wwid: spec.hardware.storage.devices.find(({ size }) => size === 6 * MIB).wwid }];
      const server = await wipe(mixedVm, { method: "secure", keep });

      expect(server.status).toMatchObject({ phase: "Quarantined", isClean: false });
      expect(recordsOf(server, "FLASH")).toMatchObject([{ outcome: "Wiped", method: "NVMeFormat" }]);
      expect(await mixedVm.disk("FLASH").countNonZero()).toBe(0);
      expect(recordsOf(server, "SHARED").toSorted((a, b) => a.outcome.localeCompare(b.outcome))).toMatchObject([
        { outcome: "Kept" },
        { outcome: "Wiped", method: "NVMeFormat", reason: "NamespaceOnly" },
      ]);
      expect([await namespaces[0].countNonZero(), await namespaces[1].isUntouched()]).toEqual([0, true]);

      // QEMU's SATA disk answers IDENTIFY DEVICE, and lacks the Security feature set.
      expect(recordsOf(server, "PLAIN")[0].reason).toMatch(/^it has no ATA secure erase/);
      expect(recordsOf(server, "VOLUME")[0].reason).toMatch(/^it is a RAID volume/);
      expect(recordsOf(server, "BAD")[0].reason).toMatch(/^only NVMe and SATA disks/);
      for (const serial of ["PLAIN", "VOLUME"]) expect(await mixedVm.disk(serial).isUntouched()).toBe(true);
    }),
  );

  test(
    "a disk that returns I/O errors quarantines the server, which names it",
    step(async () => {
      const server = await wipe(mixedVm, { method: "zero", keep });
      expect(server.status).toMatchObject({ phase: "Quarantined", isClean: false });
      expect(readyMessage(server)).toMatch(
        /^The wipe failed on all 3 attempts: \/dev\/vda \(serial BAD\): cannot [^;]*: EIO[^;]*$/,
      );
      for (const serial of ["PLAIN", "VOLUME"]) expect(await mixedVm.disk(serial).countNonZero()).toBe(0);
      expect(recordsOf(server, "VOLUME")).toMatchObject([{ outcome: "Wiped", method: "Zero", reason: "VolumeOnly" }]);
    }),
  );

  test(
    "once only NVMe is left to wipe, a secure wipe frees it, and names the controller that has no driver",
    step(async () => {
      const others = ["PLAIN", "VOLUME", "BAD"].map((serialNumber) => ({ serialNumber }));
      const { status } = await wipe(mixedVm, { method: "secure", keep: [...keep, ...others] });
      expect(status).toMatchObject({ phase: "Available", isClean: true });
      expect(status.lastWipe.disks.filter(({ reason }) => reason === "NoDriver")).toMatchObject([
        { deviceName: expect.stringContaining("1022:2020") },
      ]);
      expect(await namespaces[1].isUntouched()).toBe(true);
      expect(await mixedVm.kernelBoots()).toBe(1);
    }),
  );
});
