import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { searchFor } from "./filter.ts";

const row = {
  ...{
    key: "m1",
    uuid: "",
    serial: "CZ2031",
    hostname: "web-1",
    manufacturer: "HPE",
    model: "DL360",
    owner: "shop/web",
  },
  ...{ bmc: "192.0.2.200", macs: ["aa:bb:cc:10:00:1f"], addresses: ["192.0.2.17"] },
  labels: { rack: "12", "topology.kubernetes.io/zone": "A", spare: "" },
};

test.each([
  ...["", "cz20", "192.0.2.17", "192.0.2.200", "hpe dl360", "shop/web", "rack"].map((query) => [query, true]),
  ...["AA:BB:CC:10:00:1F", "aa-bb-cc-10-00-1f", "aabb.cc10.001f", "AABBCC10001F", "00:1f"].map((query) => [
    query,
    true,
  ]),
  ...["rack=12", "rack==12", "zone=a", "spare=", "rack!=1", "tier!=gold", "rack=12,zone=a"].map((query) => [
    query,
    true,
  ]),
  ...["rack=1", "ack=12", "rack!=12", "hpe dell", "10.0.0.1", "constructor=", ".*"].map((query) => [query, false]),
])("%j finds the server: %s", (query, found) => {
  expect(searchFor(query)(row)).toBe(found);
});

test("another word never finds more", () => {
  const text = fc.string({ unit: fc.constantFrom(..."arck12=!:.-, (["), maxLength: 8 });
  fc.assert(
    fc.property(text, text, (a, b) => searchFor(`${a} ${b}`)(row) === (searchFor(a)(row) && searchFor(b)(row))),
    { seed: 1, numRuns: 1000 },
  );
});
