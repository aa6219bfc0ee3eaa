import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { mergeValues, substitute } from "./variables.ts";

const cluster = {
  name: "shop",
  podRanges: ["10.1.0.0/16", "fd00::/48"],
  serviceRange: undefined,
  "labels.a.example/b": "c",
};
const values = { replicas: 3, image: { tag: "v1" }, sly: "${cluster.name}" };
const fill = (text: unknown) => substitute(text, { cluster, values }, "The source");

test.each([
  ["${values.replicas}", 3],
  ["${values.image}", { tag: "v1" }],
  ["app:${values.image.tag} x${values.replicas}", "app:v1 x3"],
  ["--ranges=${cluster.podRanges}", "--ranges=10.1.0.0/16,fd00::/48"],
  ["${cluster.labels.a.example/b}", "c"],
  ["$${cluster.name} ${HOME} ${1:-x} $cluster.name", "${cluster.name} ${HOME} ${1:-x} $cluster.name"],
  ["is ${values.sly}", "is ${cluster.name}"],
])("%s becomes %j", (text, filled) => {
  expect(fill(text)).toEqual(filled);
});

test.each([
  ["${values.absent}", "Give it in the Addon's values"],
  ["${values.constructor}", "Give it in the Addon's values"],
  ["${cluster.serviceRange}", "spec.network"],
  ["${cluster.labels.rack}", "Give the cluster that label"],
  ["${cluster.nmae}", "Use name, podRanges"],
])("%s is refused with a remedy", (text, remedy) => {
  expect(() => fill(text)).toThrow(remedy);
});

test("a value that is used very often is refused before it fills the memory", () => {
  const large = { cluster, values: { text: "x".repeat(100_000) } };
  expect(() => substitute("${values.text}".repeat(1000), large, "The source")).toThrow("more than 16 MiB");
});

test("any text stays just that text", () => {
  const holds = fc.property(
    fc.string({ unit: fc.constantFrom("$", "{", "}", "&", '"', "\n", "values.text", "$'") }),
    (text) => {
      expect(substitute({ a: "<${values.text}>" }, { cluster, values: { text } }, "")).toEqual({ a: `<${text}>` });
    },
  );
  fc.assert(holds, { seed: 10 });
});

test("maps are merged, and all else is replaced", () => {
  expect(mergeValues({ a: { b: 1, c: [1] }, d: 1 }, { a: { c: [2] }, d: null })).toEqual({
    a: { b: 1, c: [2] },
    d: null,
  });
});
