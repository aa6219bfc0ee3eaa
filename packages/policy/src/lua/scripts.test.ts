import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { scriptsOf } from "./scripts.ts";
import { tokensOf } from "./tokens.ts";

const seeded = { seed: 1, numRuns: 200 };

test("the tokens of any text join to that text", async () => {
  const parts = fc.constantFrom(...`-- --- [[ ]] [=[ ]=] " ' \\ # x = é`.split(" "), "\n", " ");
  await fc.assert(
    fc.property(fc.string({ unit: parts }), (text) => {
      expect(tokensOf(text).reduce((joined, token) => joined + token.text, "")).toBe(text);
    }),
    seeded,
  );
});

test("each evaluate gets a script, and keeps its line", async () => {
  const filler = fc.array(
    fc.constantFrom("", "---", "# it's", "-- end", "x = 'do'", "x = [[\n---\n]]", "--[[\nfunction evaluate()\n]]"),
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(filler, filler, filler), { minLength: 1 }), (policies) => {
      const text = policies
        .map(([above, inside, below]) => [...above, "function evaluate(mark)", ...inside, "end", ...below].join("\n"))
        .join("\n---\n");
      const marked = (source: string, first: number): number[] =>
        source.split("\n").flatMap((line, index) => (line.includes("(mark)") ? [first + index] : []));
      expect(scriptsOf(text).map(({ source, line }) => marked(source, line))).toEqual(marked(text, 1).map((n) => [n]));
    }),
    seeded,
  );
});
