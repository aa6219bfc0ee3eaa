import { expect, test } from "@jest/globals";
import { deployment, manifest, testEngine } from "../testing/engine.ts";
import type { Manifest, Verdict } from "../types.ts";

const engine = testEngine();
const web = deployment("shop/web", {
  ...{ replicas: 3, ratio: 0.5, ports: [80, "http"], gone: null },
  ...{ constructor: "x", slow: `${"a".repeat(64)}!` },
});
const bundle = [web, deployment("shop/db", { replicas: 1 }), manifest("v1", "Service", "shop/web")];

const check = (text: string, objects: Manifest[] = bundle): Promise<Verdict> =>
  engine.check({ language: "cel", text }, { objects });

test.each([
  "object.spec.replicas >= 3 && object.spec.replicas % 2 == 1",
  "object.spec.replicas == 3.0 && object.spec.replicas > 2.5 && object.spec.ratio < 1",
  "object.spec.replicas * object.spec.ratio == 1.5 && object.spec.ratio + 1 == 1.5",
  "object.spec.replicas in [1, 3] && string(object.spec.replicas) == '3'",
  "object.spec.ports[1] == 'http' && 80 in object.spec.ports && object.spec.ports.exists(p, p == 'http')",
  "!has(object.spec.gone) && has(object.spec.replicas) && !has(object.spec.toString)",
  "object.spec.constructor == 'x' && 'replicas' in object.spec",
  "object.?status.?ready.orValue(0) == 0",
  "object.metadata.name.matches('(?i)^WEB$') && matches(object.kind, '^De')",
  "objects.all(o, !o.spec.slow.matches('^(a+)+$') && o.kind.matches('(?i)DEP'))",
  "objects.exists(o, o == object) // a remark",
])("%s holds", async (rule) => {
  expect([await check(rule, [web]), await check(`!(${rule}\n)`, [web])]).toEqual([
    { violations: [] },
    { violations: [expect.objectContaining({ message: expect.stringContaining("is false") })] },
  ]);
});

test("lists what every rule has against every object, and against the bundle", async () => {
  const text = [
    ...["// A heading.", "---"],
    ...["// Run four", "// replicas.", "object.kind != 'Deployment' ||", "  object.spec.replicas >= 4", "---"],
    ...["// Only Services.", "objects.all(object, object.kind == 'Service')", "---", "size(objects) < 3"],
  ].join("\n");
  expect(await check(text)).toEqual({
    violations: [
      { object: 0, message: "Run four replicas." },
      { object: 1, message: "Run four replicas." },
      { message: "Only Services." },
      { message: "The rule at line 11 is false: size(objects) < 3" },
    ],
  });
});

test("an object that a rule cannot be evaluated on is refused", async () => {
  expect(await check("object.spec.replicas > 0")).toEqual({
    violations: [{ object: 2, message: expect.stringContaining("cannot be evaluated (No such key: spec)") }],
  });
});

test.each([
  ["// only this\n---\n", 1, "is empty", true],
  ["true\n---\n// note\ntrue &&\n  (1 +\n\n", 5, "not valid CEL", true],
  ["true &&\nobjekt.kind == 'x'", 2, "objekt", true],
  ["true\n---\nsize(objects)", 3, "true or false", true],
  ["true &&\nobject.kind.matches('(?=a)')", 2, "RE2", true],
  ["\nobject.kind", 2, "true or false", false],
  ["object.kind.matches(object.kind + '(')", 1, "RE2", false],
])("%j is a fault at line %d: %s", async (text, line, words, linted) => {
  const fault = { line, message: expect.stringContaining(words) };
  expect(await check(text)).toEqual({ violations: [], fault });
  expect(await engine.lint({ language: "cel", text })).toEqual(linted ? fault : undefined);
});
