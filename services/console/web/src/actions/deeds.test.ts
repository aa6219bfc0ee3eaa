import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { relabelling } from "./deeds.ts";

test.each([
  ["", "Write key=value"],
  ["rack", '"rack" is neither'],
  ["a=b=c", '"a=b=c" is neither'],
  ["=b", '"=b" is neither'],
  ["-", '"-" is neither'],
])("%j is refused", (text, words) => {
  expect(relabelling(text)).toContain(words);
});

test("labels are read back as they were written", () => {
  const key = fc.stringMatching(/^[a-z][a-z./]{0,8}$/);
  const labels = fc.dictionary(key, fc.stringMatching(/^[a-z-]{0,4}$/), { minKeys: 1, noNullPrototype: true });
  fc.assert(
    fc.property(labels, fc.array(key), fc.constantFrom(" ", ",", " , "), (set, remove, gap) => {
      const text = [...Object.entries(set).map((pair) => pair.join("=")), ...remove.map((each) => `${each}-`)].join(
        gap,
      );
      expect(relabelling(text)).toMatchObject({ change: { case: "label", value: { set, remove } } });
    }),
    { seed: 1 },
  );
});
