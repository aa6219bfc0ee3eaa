import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { isListed, parseMacList } from "./mac-list.ts";

test.each([
  ...["52:54:00:0a:34:5b", "52-54-00-0A-34-5B", "5254.000a.345b", "5254-000a-345b", "5254000A345B", "52:54:0:a:34:5b"],
  ...["52:54:00:0a", "52-54-00-0A-", "52:54:00:0a:*", "5254.000a", "5254000a3", "52:54:00:0", "ff:ff, 52:54:00:0a"],
])("%s names the one MAC and not the other", (text) => {
  const list = parseMacList(text);
  expect([isListed(list, "52:54:00:0a:34:5b"), isListed(list, "52:54:00:1a:34:5b")]).toEqual([true, false]);
});

test.each(["*", "5", "52:54:0:a", "52:54:00:0a:34:5b:00", "52::54", "eth0", "10.0.0.1"])("%s is refused", (text) => {
  expect(() => parseMacList(`52:54,${text}`)).toThrow(`not "${text}"`);
});

test("a whole MAC in any spelling names only itself", async () => {
  const mac = fc.uint8Array({ minLength: 6, maxLength: 6 }).map((bytes) => Buffer.from(bytes).toString("hex"));
  const colons = (digits: string) => digits.replace(/..(?!$)/g, "$&:");
  await fc.assert(
    fc.property(mac, mac, fc.constantFrom(":", "-", ""), (one, other, separator) => {
      const list = parseMacList(colons(one).replaceAll(":", separator).toUpperCase());
      expect([isListed(list, colons(one)), isListed(list, colons(other))]).toEqual([true, one === other]);
    }),
    { seed: 48 },
  );
});
