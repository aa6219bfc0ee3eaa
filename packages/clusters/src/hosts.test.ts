import type { Node } from "@ingot/kube";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { hostEntries, withHosts } from "./hosts.ts";

const block = "# BEGIN ingot d\n10.0.0.1\ta b\n# END ingot d\n";
const entries: [string, string][] = [
  ["10.0.0.1", "b"],
  ["10.0.0.1", "a"],
  ["10.0.0.1", "b"],
];

test.each([
  ["an empty file", "", block],
  ["a last line with no end", "::1 x", `::1 x\n${block}`],
  ["an old block, with CRLF", "# BEGIN ingot d\r\n10.9.9.9 old\r\n# END ingot d\r\n::1 x\r\n", `${block}::1 x\r\n`],
  ["another domain's block", block.replaceAll(" d", " e"), block.replaceAll(" d", " e") + block],
  ["a mark whose end was lost", "# BEGIN ingot d\n::1 x\n", `# BEGIN ingot d\n::1 x\n${block}`],
])("writes into %s", (_, before, after) => {
  expect(withHosts(before, "d", entries)).toBe(after);
});

test("writing twice changes nothing more, and removing gives the other lines back", () => {
  const line = fc.oneof(fc.string(), fc.constant("# BEGIN ingot d"));
  const property = fc.property(fc.array(line), (lines) => {
    const text = lines.map((each) => `${each}\n`).join("");
    const once = withHosts(text, "d", entries);
    expect([withHosts(once, "d", entries), withHosts(once, "d", [])]).toEqual([once, text]);
  });
  fc.assert(property, { seed: 8 });
});

test("a kubelet cannot add a line through its address", () => {
  const addresses = ["10.0.0.1\n10.6.6.6 api", "fe80::1%x", "10.0.0.2"].map((address) => ({
    type: "InternalIP",
    address,
  }));
  const node = { metadata: { name: "n" }, status: { addresses } } as Node;
  expect(hostEntries("c.internal", [node], [], [])).toEqual([
    ["10.0.0.2", "n"],
    ["10.0.0.2", "n.c.internal"],
  ]);
});
