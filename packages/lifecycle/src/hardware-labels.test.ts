import { expect, test } from "@jest/globals";
import type { Hardware, Server } from "@ingot/api";
import * as fc from "fast-check";
import { hardwareLabelChanges, hardwareLabels, hardwareLabelPrefix as prefix } from "./hardware-labels.ts";

const short = (hardware: Hardware) =>
  Object.fromEntries(Object.entries(hardwareLabels(hardware)).map(([key, value]) => [key.replace(prefix, ""), value]));

test("says of the stock agent's inventory only what that knows", () => {
  const hardware = {
    system: { manufacturer: "Dell Inc.", productName: "To Be Filled By O.E.M." },
    compute: { totalCoreCount: 8, processors: [{ productName: "Intel(R) Xeon(R) CPU E5-2650 v3 @ 2.30GHz" }] },
    memory: { totalSize: "64 GB" },
    storage: { devices: [{ type: "HDD", size: 1 }, { type: "HDD" }, { type: "SSD", size: 1, unusable: "ReadOnly" }] },
  };
  expect(short(hardware)).toEqual({
    ...{ vendor: "Dell-Inc", cpu: "Intel-Xeon-CPU-E5-2650-v3-2.30GHz", sockets: "1", cores: "8", "memory-gib": "64" },
    ...{ disks: "1", "disks-hdd": "1", "disks-ssd": "0", "disks-nvme": "0" },
  });
});

test("names the same switch whichever NIC comes first, and one without a name by its ID", () => {
  const on = (...lldps: object[]) => short({ network: { interfaces: lldps.map((lldp) => ({ lldp })) } }).switch;
  expect([on({ systemName: "b" }, { systemName: "a" }), on({ systemName: "a" }, {}, { systemName: "b" })]).toEqual([
    "a",
    "a",
  ]);
  expect(on({ systemName: "交换机", chassisId: "02:00:00:00:00:01" })).toBe("02-00-00-00-00-01");
});

test("every value is one that Kubernetes takes, whatever the machine says", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."a-_. é/"), minLength: 60, maxLength: 90 }),
  );
  const isValid = fc.property(text, (said) =>
    Object.values(
      hardwareLabels({
        system: { manufacturer: said },
        gpus: [{ vendor: said, vendorId: said, deviceId: said }],
        network: { interfaces: [{ lldp: { systemName: said } }] },
      }),
    ).every((value) => /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/.test(value)),
  );
  await fc.assert(isValid, { seed: 5, numRuns: 500 });
});

test("changes only its own labels, and only those that differ", () => {
  const hardware = { system: { manufacturer: "HPE", productName: "DL360" } };
  const having = (labels: object) => ({ metadata: { labels: { rack: "7", ...labels } } }) as unknown as Server;
  expect(hardwareLabelChanges(having(hardwareLabels(hardware)), hardware)).toBeUndefined();
  expect(hardwareLabelChanges(having({ [`${prefix}vendor`]: "HPE", [`${prefix}gpus`]: "2" }), hardware)).toEqual({
    [`${prefix}model`]: "DL360",
    [`${prefix}gpus`]: null,
  });
});
