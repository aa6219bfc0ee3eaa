import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { rulesOf } from "./rules.ts";

test("every rule is found, with its comments and its line", async () => {
  const above = fc.array(fc.constantFrom("", "  ", "// note", " // note"));
  await fc.assert(
    fc.property(fc.array(above), fc.constantFrom("\n---\n", "\n--- \n\n---\n"), (parts, separator) => {
      const text = parts.map((lines, index) => [...lines, `rule${index}`].join("\n")).join(separator);
      expect(rulesOf(text).map(({ line, message, source }) => [line, message, source.trim()])).toEqual(
        parts.map((lines, index) => [
          text.split("\n").indexOf(`rule${index}`) + 1,
          lines.flatMap((line) => (line.trim() ? "note" : [])).join(" "),
          `rule${index}`,
        ]),
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});
