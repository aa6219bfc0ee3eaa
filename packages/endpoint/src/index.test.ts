import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { bareHost, formatHostPort, peerOf, reachableHost, splitHostPort } from "./index.ts";

test("what is joined splits again, and a URL parser finds the same port in it", async () => {
  const hosts = fc.oneof(fc.ipV4(), fc.ipV6(), fc.domain());
  const property = fc.property(hosts, fc.integer({ min: 1, max: 65_535 }), (host, port) => {
    const text = formatHostPort({ host, port });
    expect(splitHostPort(text)).toEqual({ host, port });
    expect(new URL(`tcp://${text}`).port).toBe(String(port));
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test.each(["fd00::1", "fd00::1:80", "[fd00::1]", "[boot]:80", "boot:65536", "boot:", "a b:80"])(
  "%j is no host and port",
  (text) => expect(splitHostPort(text)).toBeUndefined(),
);

test.each([
  ["[FD00:0:0::0001]", "fd00::1"],
  ["192.0.2.1", "192.0.2.1"],
  ["boot.example.", "boot.example."],
  ["0:0::0", undefined],
  ["0.0.0.0", undefined],
  ["fe80::1%eth0", undefined],
  ["[fd00::1]:8081", undefined],
  ["boot:8081", undefined],
  ["192.0.2.300", undefined],
])("machines are sent to %j as %j", (text, host) => expect(reachableHost(text)).toBe(host));

test("only an IPv6 address loses its brackets, and only a mapped one its prefix", () => {
  expect(["[::1]", "[boot]", "::1"].map(bareHost)).toEqual(["::1", "[boot]", "::1"]);
  const peers = ["::ffff:192.0.2.1", "::ffff:0:1", undefined].map((remoteAddress) => peerOf({ remoteAddress }));
  expect(peers).toEqual(["192.0.2.1", "::ffff:0:1", ""]);
});
