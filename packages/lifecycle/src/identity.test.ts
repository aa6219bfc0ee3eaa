import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { identityKeys, identityKeysOf, matchMachine, namesFor, parseMac, parseUuid, uuidKey } from "./index.ts";
import { machine } from "./machine.fixture.ts";

const uuid = "00112233-4455-6677-8899-aabbccddeeff";
const swapped = "33221100-5544-7766-8899-aabbccddeeff";
const placeholder = "03000200-0400-0500-0006-000700080009";
const [a, b, c] = ["02:00:00:00:00:0a", "02:00:00:00:00:0b", "02:00:00:00:00:0c"];

const server = (name, reported, ...macs) =>
  machine({
    name,
    spec: { hardware: { system: { uuid: reported }, network: { interfaces: macs.map((mac) => ({ mac })) } } },
  }).server;
const first = server(uuid, uuid, a);
const twin = server("twin", uuid, b);
const handMade = server(uuid.toUpperCase(), undefined);
const nameless = server("derived", placeholder, a);
const delivered = server("rack-1-u07", undefined, a);

test.each([
  ["by UUID and any one MAC", { uuid, macs: [c, a] }, [first], { kind: "known", server: first, proven: true }],
  [
    "in the other byte order and case",
    { uuid: swapped.toUpperCase(), macs: [a] },
    [first],
    { kind: "known", server: first, proven: true },
  ],
  ["a twin by its own MAC", { uuid, macs: [b] }, [first, twin], { kind: "known", server: twin, proven: true }],
  ["no MAC in common is a new machine", { uuid, macs: [c] }, [first, twin], { kind: "new", twins: [first, twin] }],
  [
    "a known MAC under another UUID is a new machine",
    { uuid: uuid.replace("ff", "00"), macs: [a] },
    [first],
    { kind: "new", twins: [] },
  ],
  [
    "by UUID alone while the Server lists no MAC",
    { uuid, macs: [c] },
    [handMade],
    { kind: "known", server: handMade, proven: true },
  ],
  [
    "by MAC alone while the Server's UUID is not known",
    { uuid, macs: [c, a] },
    [delivered, twin],
    { kind: "known", server: delivered, proven: true },
  ],
  [
    "but the Server that has its UUID goes first",
    { uuid, macs: [a] },
    [delivered, first],
    { kind: "known", server: first, proven: true },
  ],
  ["and not without that MAC", { uuid, macs: [b] }, [delivered], { kind: "new", twins: [] }],
  ["nor if the Server is known to have no UUID", { uuid, macs: [a] }, [nameless], { kind: "new", twins: [] }],
  ["a bare UUID proves nothing", { uuid, macs: [] }, [first], { kind: "known", server: first, proven: false }],
  [
    "a bare UUID of twins is ambiguous",
    { uuid, macs: [] },
    [first, twin],
    { kind: "ambiguous", servers: [first, twin] },
  ],
  [
    "so are the MACs of two Servers",
    { uuid, macs: [a, b] },
    [first, twin],
    { kind: "ambiguous", servers: [first, twin] },
  ],
  [
    "a placeholder UUID leaves the MAC",
    { uuid: "", macs: [a] },
    [nameless],
    { kind: "known", server: nameless, proven: true },
  ],
  ["a placeholder makes no twins", { uuid: placeholder, macs: [b] }, [nameless], { kind: "new", twins: [] }],
  ["nothing at all matches nothing", { uuid: "", macs: [] }, [nameless], { kind: "new", twins: [] }],
])("%s", (_, identity, servers, match) => {
  const indexed = servers.filter((each) => identityKeysOf(each).some((key) => identityKeys(identity).includes(key)));
  expect(matchMachine(identity, servers)).toEqual(match);
  expect(matchMachine(identity, indexed)).toEqual(match);
});

test.each([
  ["00000000-0000-0000-0000-000000000000", false],
  ["FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF", false],
  [placeholder, false],
  ["00020003-0004-0005-0006-000700080009", false],
  ["not a uuid", false],
  ["00000000-0000-0000-0000-0cc47a123456", true],
])("%s is usable: %s", (text, usable) => {
  expect(uuidKey(text) !== "").toBe(usable);
});

test("a name is the UUID, and failing that one that depends on neither spelling nor the order of NICs", () => {
  const [own, derived] = namesFor({ uuid: uuid.toUpperCase(), macs: [a, b] });
  expect(own).toBe(uuid);
  expect(parseUuid(derived)).toBe(derived);
  expect(namesFor({ uuid: swapped, macs: [b, a] })[1]).toBe(derived);
  expect(namesFor({ uuid, macs: [b] })[1]).not.toBe(derived);
  expect(namesFor({ uuid: placeholder, macs: [a] })).toEqual(namesFor({ uuid: "", macs: [a] }));
});

test("a MAC comes out in one spelling or not at all", async () => {
  expect(["02-00-00-00-00-0A", "00:00:00:00:00:00", `${a}\n`].map(parseMac)).toEqual([a, undefined, undefined]);
  await fc.assert(
    fc.property(fc.stringMatching(/^([0-9a-gA-G]{2}[:\- ]){5}[0-9a-fA-F]{1,3}$/), (text) => {
      expect(parseMac(text) ?? a).toMatch(/^([0-9a-f]{2}:){5}[0-9a-f]{2}$/);
    }),
    { seed: 2 },
  );
});
