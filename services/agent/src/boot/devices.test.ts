import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { type FakeSysfs, fakeSysfs } from "../testing/fake-sysfs.ts";
import { watchDevices } from "./devices.ts";

let sys: FakeSysfs;
beforeEach(() => {
  sys = fakeSysfs();
});
afterEach(() => sys[Symbol.asyncDispose]());

/** A machine on a clock that moves only when the watcher sleeps. `at` is what happens at each second. */
function machine({ at = {}, drivers = {} }: { at?: Record<number, () => void>; drivers?: Record<string, () => void> }) {
  const state = { seconds: 0, loaded: [] as string[][], logs: [] as string[] };
  const { settle } = watchDevices({
    sys: sys.path,
    quietMs: 5000,
    log: (line) => state.logs.push(line),
    async loadDrivers(aliases) {
      state.loaded.push(aliases);
      for (const alias of aliases) drivers[alias]?.();
    },
    clock: {
      now: () => state.seconds * 1000,
      async sleep(ms) {
        state.seconds += ms / 1000;
        at[state.seconds]?.();
      },
    },
  });
  return { state, settle };
}

const plug = (path: string, alias: string) => () => sys.add(`bus/${path}`, { uevent: `A=b\nMODALIAS=${alias}` });

test("loads the drivers of devices that other drivers find, each once", async () => {
  plug("pci/devices/a", "pci:hba")();
  plug("pci/devices/b", "pci:hba")();
  const { state, settle } = machine({ drivers: { "pci:hba": plug("scsi/devices/0:0:0:0", "scsi:t-0x00") } });
  await settle();
  expect(state.loaded).toEqual([["pci:hba"], ["scsi:t-0x00"]]);
});

test("every disk that appears starts the quiet time again", async () => {
  const disk = (name: string) => () => sys.add(`block/${name}`, { size: "8" });
  const { state, settle } = machine({ at: { 4: disk("sda"), 8: disk("sdb") } });
  await settle();
  expect(state.seconds).toBe(13);
});

test("waits for a disk that is spinning up", async () => {
  sys.add("bus/scsi/devices/0:0:0:0", { type: "0", "driver/bind": "" });
  sys.add("bus/scsi/devices/0:0:1:0", { type: "13" });
  const { state, settle } = machine({ at: { 40: () => sys.write("bus/scsi/devices/0:0:0:0", { "block/sda": "" }) } });
  await settle();
  expect(state).toMatchObject({ seconds: 44.5, logs: [] });
});

test("waits for an NVMe controller that is starting", async () => {
  sys.add("class/nvme/nvme0", { state: "connecting" });
  const { state, settle } = machine({ at: { 20: () => sys.write("class/nvme/nvme0", { state: "live" }) } });
  await settle();
  expect(state).toMatchObject({ seconds: 24.5, logs: [] });
});

test("gives up, once, on a scan that never ends", async () => {
  sys.add("class/nvme/nvme0", { state: "resetting" });
  const { state, settle } = machine({});
  await settle();
  await settle();
  expect(state).toMatchObject({ seconds: 305, logs: [expect.stringContaining("waiting for controller nvme0")] });
});

test("settles again at once unless something was plugged in", async () => {
  const { state, settle } = machine({});
  await settle();
  await settle();
  expect(state.seconds).toBe(5);
  plug("usb/devices/1-1", "usb:stick")();
  await settle();
  expect(state).toMatchObject({ seconds: 10, loaded: [["usb:stick"]] });
});

test("warns of a storage controller that has no driver", async () => {
  sys.add("bus/pci/devices/0000:01:00.0", { class: "0x010400", vendor: "0x1000", device: "0xffff" });
  sys.add("bus/pci/devices/0000:02:00.0", { class: "0x010601", "driver/bind": "" });
  sys.add("bus/pci/devices/0000:03:00.0", { class: "0x030000" });
  const { state, settle } = machine({});
  await settle();
  await settle();
  expect(state.logs).toEqual([expect.stringContaining("storage controller 0000:01:00.0 (0x1000:0xffff)")]);
});
