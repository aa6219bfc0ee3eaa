import type { BmcInventory } from "@ingot/bmc";
import { expect, test } from "@jest/globals";
import { hardwareOf } from "./hardware.ts";

const nothing: BmcInventory = {
  system: {},
  processors: [],
  memoryModules: [],
  disks: [],
  interfaces: [],
  firmware: {},
};
const stored = (inventory: Partial<BmcInventory>) =>
  JSON.parse(JSON.stringify(hardwareOf({ ...nothing, ...inventory })));

test("a BMC that lists no disk does not say that there is none", () => {
  expect(stored({ memorySize: 262_144 })).toEqual({ system: {}, memory: { totalSize: "256 GB" }, firmware: {} });
});

test("what the API server would refuse is left out or cut", () => {
  const hardware = stored({
    uuid: "none",
    processors: [{ speed: 2 ** 31, coreCount: -1, threadCount: 7.5 }],
    disks: Array(1000).fill({ size: 1e300 }),
    interfaces: [{ mac: "00:00:00:00:00:00" }, { mac: "52:54:00:00:00:01", speedMbps: NaN }],
    firmware: { bios: "v".repeat(200) },
  });
  expect(hardware).toEqual({
    system: {},
    compute: { processorCount: 1, totalThreadCount: 7, processors: [{ threadCount: 7 }] },
    storage: { deviceCount: 128, devices: Array(128).fill({ type: "Unknown" }) },
    network: { interfaceCount: 1, interfaces: [{ mac: "52:54:00:00:00:01" }] },
    firmware: { biosVersion: "v".repeat(64) },
  });
});
