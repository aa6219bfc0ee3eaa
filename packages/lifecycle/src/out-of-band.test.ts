import type { Hardware, Server } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { namesFor } from "./identity.ts";
import { machine, sample, type Sketch } from "./machine.fixture.ts";
import { awaitsHardware, isIdentified, judgeInspection, mustDropHardware } from "./out-of-band.ts";

const uuid = "4c4c4544-0039-3010-8048-b7c04f384432";
const swapped = "44454c4c-3900-1030-8048-b7c04f384432";
const another = "11111111-2222-4333-8444-555555555555";
const placeholder = "03000200-0400-0500-0006-000700080009";
const [a, b] = ["52:54:00:00:00:0a", "52:54:00:00:00:0b"];
const bmc = { endpoint: "192.0.2.1", user: "u", pass: "p" };

const hardware = (uuid: string | undefined, macs: string[] = [], serialNumber?: string): Hardware => ({
  system: { uuid, serialNumber },
  network: { interfaces: macs.map((mac) => ({ mac })) },
});

function server(name: string, hardware?: Hardware, creationTimestamp = "2030-01-01T00:00:00Z"): Server {
  const { server } = machine({ name, spec: { bmc, hardware } });
  return { ...server, metadata: { ...server.metadata, creationTimestamp } };
}

test.each<[string, string, Hardware | undefined, Hardware | undefined, string]>([
  ["a UUID and MACs fill it in", "r1", hardware(uuid, [a]), undefined, "filled"],
  ["so does a UUID alone", "r1", hardware(uuid), undefined, "filled"],
  ["and a placeholder with a MAC", "r1", hardware(placeholder, [a]), hardware(placeholder, [b]), "filled"],
  ["a placeholder alone is no identity", "r1", hardware(placeholder), undefined, "NoIdentity"],
  ["nor are MACs with no word of the UUID", "r1", hardware(undefined, [a]), undefined, "NoIdentity"],
  ["nor is a BMC that cannot be inspected", "r1", undefined, undefined, "NoIdentity"],
  ["a MAC in common is one machine", "r1", hardware(uuid, [a]), hardware(swapped, [b, a]), "IdentityTaken"],
  ["also under a placeholder", "r1", hardware(placeholder, [a]), hardware(placeholder, [a]), "IdentityTaken"],
  ["a BMC that lists no MAC cannot show a twin", "r1", hardware(uuid), hardware(uuid, [a]), "IdentityTaken"],
  ["nor can a Server that lists none", "r1", hardware(uuid, [a]), hardware(uuid), "IdentityTaken"],
  ["twins have different MACs", "r1", hardware(uuid, [a], "S1"), hardware(uuid, [b], "S2"), "filled"],
  [
    "one serial number gives away a BMC that lists other ports",
    "r1",
    hardware(uuid, [a], "S1"),
    hardware(uuid, [b], "S1"),
    "IdentityTaken",
  ],
  ["unless it is filler", "r1", hardware(uuid, [a], "Default string"), hardware(uuid, [b], "Default string"), "filled"],
  ["a Server named by its UUID is filled in too", swapped, hardware(uuid, [a]), undefined, "filled"],
  [
    "and one with the name that Ingot derives",
    namesFor({ uuid, macs: [a] })[1],
    hardware(uuid, [a]),
    undefined,
    "filled",
  ],
  ["but not one named after another machine", another, hardware(uuid, [a]), undefined, "IdentityDiffers"],
  ["a name needs no help from the BMC", uuid, hardware(placeholder), undefined, "left"],
])("%s", (_, name, seen, other, outcome) => {
  const { fill, problem } = judgeInspection(server(name), seen, other ? [server("r2", other)] : []);
  expect(problem?.reason ?? (fill ? "filled" : "left")).toBe(outcome);
  expect(fill).toEqual(outcome === "filled" ? { ...seen, fromBmc: bmc.endpoint } : undefined);
});

const taken = { outOfBand: { time: "", error: { reason: "IdentityTaken", message: "" } } };

test.each<[string, Sketch, boolean, boolean]>([
  ["a BMC alone", { name: "r1" }, true, false],
  ["hardware that identifies nothing", { name: "r1", spec: { hardware: { memory: {} } } }, true, false],
  ["a UUID by hand", { name: "r1", spec: { hardware: hardware(uuid) } }, false, true],
  ["a UUID for a name", { name: uuid }, true, true],
  ["that name, on another Server's BMC", { name: uuid, status: taken }, true, false],
  ["that name, in use", { name: uuid, records: { holder: sample.holder } }, false, true],
  ["that name, with what an old agent reported", { name: uuid, spec: { hardware: { memory: {} } } }, false, true],
])("a Server with %s", (_, sketch, awaits, identified) => {
  const subject = machine({ ...sketch, spec: { bmc, hardware: undefined, ...sketch.spec } });
  expect({ awaits: awaitsHardware(subject), identified: isIdentified(subject) }).toEqual({ awaits, identified });
});

const fromBmc = { ...hardware(uuid, [a]), fromBmc: bmc.endpoint };

test.each<[string, Hardware, Server[], boolean]>([
  ["stays while nothing disputes it", fromBmc, [server("r1", fromBmc)], false],
  ["goes when the Server names another BMC", { ...fromBmc, fromBmc: "192.0.2.9" }, [], true],
  ["gives way to an agent's report", fromBmc, [server("r2", hardware(uuid, [a]), "2031-01-01T00:00:00Z")], true],
  ["and to an older Server's", fromBmc, [server("r2", fromBmc, "2029-01-01T00:00:00Z")], true],
  ["or, in the same second, to the lower name's", fromBmc, [server("r0", fromBmc)], true],
  ["but not to the higher name's", fromBmc, [server("r2", fromBmc)], false],
  ["nor to a twin", fromBmc, [server("r2", hardware(uuid, [b]))], false],
  ["is never what an agent reported", hardware(uuid, [a]), [server("r0", hardware(uuid, [a]))], false],
])("hardware from a BMC %s", (_, own, others, goes) => {
  expect(mustDropHardware(server("r1", own), others)).toBe(goes);
});

test.each<[string, Sketch]>([
  ["has no BMC any more", { spec: { bmc: undefined } }],
  ["is in use, and whose BMC has a new address", { records: { holder: sample.holder } }],
])("hardware from a BMC stays on a Server that %s", (_, sketch) => {
  const hardware = { ...fromBmc, fromBmc: "192.0.2.9" };
  expect(mustDropHardware(machine({ ...sketch, spec: { bmc, hardware, ...sketch.spec } }).server, [])).toBe(false);
});
