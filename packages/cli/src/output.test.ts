import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parse } from "yaml";
import { formatData } from "./output.ts";

const pieces = [
  "\\",
  "u",
  "d83d",
  "\\ud83d\\ude00",
  "\n",
  " ",
  '"',
  "'",
  ": ",
  "#",
  "on",
  "\u001b",
  "\u0085",
  "\u202e",
  "\ufeff",
  "\u{e0001}",
  "😀",
];
const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...pieces) }));

test.each(["json", "yaml"] as const)("%s holds nothing that a terminal acts on, and loses nothing", (format) => {
  fc.assert(
    fc.property(text, text, (key, value) => {
      const data = { [`k${key}`]: [value], last: value };
      const printed = formatData(data, format);
      expect(printed.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u);
      expect(format === "json" ? JSON.parse(printed) : parse(`${printed}\n`, { version: "1.1" })).toEqual(data);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("YAML is written as Kubernetes reads it", () => {
  expect(formatData({ power: "on", tag: "\u{e0001}", list: [1] }, "yaml")).toBe(
    'power: "on"\ntag: "\\U000e0001"\nlist:\n- 1',
  );
});
