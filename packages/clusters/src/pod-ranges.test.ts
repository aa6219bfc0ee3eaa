import { BlockList } from "node:net";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { firstFreeRange } from "./pod-ranges.ts";

test.each([
  ["starts at the start", "10.0.0.0/16", 24, [], "10.0.0.0/24"],
  ["fills a gap", "10.0.0.0/16", 24, ["10.0.2.0/24", "10.0.0.0/24"], "10.0.1.0/24"],
  ["passes over a part of which only a little is taken", "10.0.0.0/16", 24, ["10.0.0.128/30"], "10.0.1.0/24"],
  ["is full under a larger range", "10.1.0.0/16", 24, ["10.0.0.0/8"], undefined],
  ["ends at the last address", "255.255.255.0/24", 25, ["255.255.255.0/25", "255.255.255.128/25"], undefined],
  ["keeps the families apart", "::/96", 120, ["0.0.0.0/8"], "::/120"],
  ["jumps through IPv6", "fd00::/16", 112, ["fd00::/17"], "fd00:8000::/112"],
])("%s", (_, cidr, prefixLength, taken, expected) => {
  expect(firstFreeRange({ cidr, prefixLength }, taken)).toBe(expected);
});

test("ranges of mixed sizes never share an address, by Node's own reckoning", () => {
  const property = fc.property(fc.array(fc.integer({ min: 25, max: 30 }), { maxLength: 30 }), (lengths) => {
    const taken: string[] = [];
    for (const prefixLength of lengths)
      taken.push(...[firstFreeRange({ cidr: "10.0.0.0/24", prefixLength }, taken) ?? []].flat());
    const lists = taken.map((cidr) => {
      const [list, [address, length]] = [new BlockList(), cidr.split("/")];
      list.addSubnet(address!, Number(length));
      return list;
    });
    for (const cidr of taken) expect(lists.filter((list) => list.check(cidr.split("/")[0]!))).toHaveLength(1);
  });
  fc.assert(property, { seed: 8 });
});
