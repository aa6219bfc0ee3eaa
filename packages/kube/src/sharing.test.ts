import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { sharing } from "./sharing.ts";

test("equal parts become one, and the others stay apart", () => {
  const like = { cpus: [{ cores: 16 }], disks: [{ serial: "a", kind: { ssd: true } }] };
  const shared = sharing({ cpus: [{ cores: 16 }], disks: [{ serial: "b", kind: { ssd: true } }] }, like);
  expect(shared.cpus).toBe(like.cpus);
  expect(shared.disks[0]?.kind).toBe(like.disks[0]?.kind);
  expect([shared.disks[0]?.serial, like.disks[0]?.serial]).toEqual(["b", "a"]);
});

test("it changes the content of neither, whatever they hold", () => {
  // So few names and values that the two are often nearly the same.
  const { json } = fc.letrec<{ json: string }>((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("null", "0", '"0"', "{}", "[]"),
      fc.array(tie("json"), { maxLength: 2 }).map((items) => `[${items.join()}]`),
      fc
        .subarray(["0", "__proto__", "length"])
        .chain((keys) => fc.tuple(...keys.map((key) => tie("json").map((value) => `"${key}":${value}`))))
        .map((fields) => `{${fields.join()}}`),
    ),
  }));
  const property = fc.property(json, json, (own, other) => {
    const like: unknown = JSON.parse(other);
    const shared: unknown = sharing(JSON.parse(own), like);
    return JSON.stringify([shared, like]) === `[${own},${other}]` && (shared === like) === (own === other);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
