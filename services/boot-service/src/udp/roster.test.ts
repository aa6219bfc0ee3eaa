import type { Server } from "@ingot/api";
import { matchMachine } from "@ingot/lifecycle";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Roster } from "./roster.ts";

const [uuid, swapped] = ["00112233-4455-6677-8899-aabbccddeeff", "33221100-5544-7766-8899-aabbccddeeff"];
const uuids = [uuid, swapped, "aa112233-4455-6677-8899-aabbccddeeff", "00000000-0000-0000-0000-000000000000", ""];
const macs = ["02:00:00:00:00:01", "02:00:00:00:00:02", "02:00:00:00:00:03"];

const serverOf = (name: string, uuid: string, macs: string[]): Server =>
  ({
    metadata: { name },
    spec: { hardware: { system: { uuid }, network: { interfaces: macs.map((mac) => ({ mac })) } } },
  }) as Server;

test("a machine is found by any of its MACs, with its UUID in either byte order", () => {
  const roster = new Roster();
  roster.follow(serverOf("a", uuid, macs), undefined);
  expect([roster.find(uuid, macs[0])?.name, roster.find(swapped, macs[2])?.name]).toEqual(["a", "a"]);
});

test("however Servers come, change and go, it never names another than the rules of identity do", () => {
  const hardware = fc.tuple(fc.constantFrom(...uuids), fc.array(fc.constantFrom(...macs), { maxLength: 2 }));
  const changes = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.option(hardware)), { maxLength: 10 });
  const property = fc.property(changes, (changes) => {
    const [roster, servers] = [new Roster(), new Map<string, Server>()];
    for (const [name, hardware] of changes) {
      const now = hardware ? serverOf(name, ...hardware) : undefined;
      roster.follow(now, servers.get(name));
      if (now) servers.set(name, now);
      else servers.delete(name);
    }
    return uuids.every((uuid) =>
      macs.every((mac) => {
        const [found, match] = [roster.find(uuid, mac), matchMachine({ uuid, macs: [mac] }, [...servers.values()])];
        return !found || (match.kind === "known" && match.server === found.server);
      }),
    );
  });
  expect(() => fc.assert(property, { seed: 4578, numRuns: 300 })).not.toThrow();
});
