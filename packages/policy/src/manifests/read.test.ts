import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { ManifestError } from "./error.ts";
import { readManifests, readYaml } from "./read.ts";

const seeded = { seed: 1, numRuns: 200 };
const pod = (name: string): object => ({ apiVersion: "v1", kind: "Pod", metadata: { name } });
const yaml = (name: string): string => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\n`;
const json = (name: string): string => JSON.stringify(pod(name));
const two = `${yaml("a")}---\n${yaml("b")}`;

test.each<[string, string | Uint8Array, number[]]>([
  ["two documents", two, [1, 6]],
  ["CRLF", two.replaceAll("\n", "\r\n"), [1, 6]],
  ["joined files with byte order marks", Buffer.from(`\ufeff${yaml("a")}\ufeff---\n${yaml("b")}`), [1, 6]],
  ["UTF-16", Buffer.from(`\ufeff${two}`, "utf16le"), [1, 6]],
  ["empty documents", `---\n# none\n---\n${yaml("a")}...\n---\n---\n${yaml("b")}---`, [4, 11]],
  ["a List", `kind: List\nitems:\n- ${json("a")}\n- ${json("b")}`, [3, 4]],
  ["a typed list", "apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}", [4, 5]],
  ["a JSON array with tabs", `[\n\t${json("a")},\n\t${json("b")}\n]`, [2, 3]],
  ["a JSON stream", `${json("a")}\n${json("b")}\n`, [1, 2]],
  ["a List with a name", `kind: List\nmetadata: {name: all}\nitems:\n- ${json("a")}\n- ${json("b")}`, [4, 5]],
  ["items with no kind or name", `items:\n- ${json("a")}\n- ${json("b")}`, [2, 3]],
  ["repeats that lose no object", `apiVersion: v1\nmetadata: {}\n${yaml("x")}  name: a\n---\n${yaml("b")}`, [1, 9]],
  ["a merged kind that is replaced", `<<: {kind: Job}\n${yaml("a")}---\n${yaml("b")}`, [1, 7]],
  ["empty metadata fields", `${yaml("a")}  namespace:\n  labels:\n---\n${yaml("b")}`, [1, 8]],
])("reads %s", (_, content, [first, second]) => {
  expect(readManifests(content)).toEqual([
    { object: pod("a"), line: first },
    { object: pod("b"), line: second },
  ]);
});

test.each<[string, unknown]>([
  ["[yes, off, 'yes', ~]", [true, false, "yes", null]],
  ["[0644, 0x10, 1_000, 1e3, 1.5, 500m]", [420, 16, 1000, 1000, 1.5, "500m"]],
  ["[2024-01-02, 12:30, !!str 1]", ["2024-01-02", "12:30", "1"]],
  ["{a: &a {x: 1, z: 1}, b: {<<: *a, z: 2}}", { a: { x: 1, z: 1 }, b: { x: 1, z: 2 } }],
  ["__proto__: 1", JSON.parse('{"__proto__": 1}')],
  ["# nothing", undefined],
  ["kind: a\nkind: b", { kind: "b" }],
  ['a:\n- b: [\n  "c",\n  d\n  ]\n  e: f', { a: [{ b: ["c", "d"], e: "f" }] }],
  ["a:\n  b: {c: [\n1\n],\nd: e\nf}\n  g: |\n    h\n  i: j", { a: { b: { c: [1], d: "e f" }, g: "h\n", i: "j" } }],
  ["a:\n  b: \"one\n  two\"\n  c: 'x\n\nd: z'\ne: f", { a: { b: "one two", c: "x\nd: z" }, e: "f" }],
  ['a: "one"# c\nb: [1,# d\n2]# e\nc: f#g', { a: "one", b: [1, 2], c: "f#g" }],
  ['a: |\n  "b\n  c\nd: e', { a: '"b\nc\n', d: "e" }],
])("%s reads as it does for kubectl", (text, value) => {
  expect(readYaml(text)).toEqual(value);
});

test("an object with a stray items stays an object", () => {
  expect(readManifests(`${yaml("a")}items:`)).toEqual([{ object: { ...pod("a"), items: null }, line: 1 }]);
});

test("one block may be merged into many", () => {
  const base = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`setting${n}`, `value-${n}`]));
  const text = `- &base ${JSON.stringify(base)}\n${"- <<: *base\n  name: another\n".repeat(100)}`;
  expect(readYaml(text)).toEqual([base, ...Array<object>(100).fill({ ...base, name: "another" })]);
});

test.each([
  ["Pod", "version", "version"],
  ["Pod", "not a label's key", undefined],
  ["Secret", "version", undefined],
])("in a %s, the error for the label %j holds the key %j", (kind, label, key) => {
  const text = `${yaml("a").replace("Pod", kind)}  labels:\n    ${label}: 1.0`;
  expect(() => readManifests(text)).toThrow(expect.objectContaining({ line: 6, key }));
});

const laughs = Array.from({ length: 9 }, (_, n) => `&a${n + 1} [${`*a${n},`.repeat(9)}]`).join();

test.each<[string, string | Uint8Array, number, string]>([
  ["a tab", `${yaml("a")}spec:\n\tx: hunter2`, 6, "tab"],
  ["an open quote", `${yaml("a")}x: "hunter2`, 5, "missing"],
  ["a template", `${yaml("a")}x: {{ .Values.hunter2 }}`, 5, "template"],
  ["plain text", `${yaml("a")}---\nhunter2`, 6, "not a Kubernetes object"],
  ["no kind", "\napiVersion: v1\nmetadata: {name: a}", 2, "no kind"],
  ["a number for a name", yaml("1"), 1, "Quote it"],
  ["a number for a label", `${yaml("a")}  labels:\n    a: b\n    hunter2: 1`, 7, "quotes"],
  ["an open quote above another", `x: "hunter2\n${yaml('"a"')}`, 1, "missing"],
  ["an open quote above ---", `x: 'hunter2\n${two}'`, 1, "missing"],
  ["an open bracket", `x: [hunter2,\n${yaml("a")}`, 1, "not closed"],
  ["an open bracket above ---", `x: [hunter2,\n${two}]`, 1, "not closed"],
  ["a forgotten ---", yaml("hunter2") + yaml("b"), 6, "kind is repeated"],
  ["a second apiVersion", `${yaml("a")}apiVersion: hunter2`, 5, "apiVersion is repeated"],
  ["a second name", `${yaml("a")}metadata: {name: hunter2}`, 5, "metadata is repeated"],
  ["a forgotten dash", "items:\n- kind: Pod\n  kind: hunter2", 3, "a dash"],
  ["a --- joined to a key", `${yaml("a")}---${yaml("hunter2")}`, 5, "line of its own"],
  ["a small file of many aliases", `x: [&a0 x, ${laughs.slice(0, laughs.indexOf("&a5"))}]`, 1, "expand"],
  ["an unknown alias", `${yaml("a")}x: *hunter2`, 5, "alias"],
  ["an alias bomb", `x: [&a0 x, ${laughs}]`, 1, "expand"],
  ["endless nesting", "[".repeat(10_000), 1, "nested"],
  ["Latin-1", Buffer.from(`${yaml("a")}x: é`, "latin1"), 5, "UTF-8"],
])("refuses %s, naming the line and quoting nothing", (_, content, line, words) => {
  const read = (): unknown => readManifests(content);
  expect(read).toThrow(expect.objectContaining({ line, message: expect.stringContaining(words) }));
  expect(read).not.toThrow("hunter2");
});

test("any objects come back as they were saved", async () => {
  const writers = fc.constantFrom<(value: object) => string>(
    (value) => JSON.stringify(value, undefined, "\t"),
    (value) => stringify(value, { defaultStringType: "QUOTE_DOUBLE" }),
  );
  const saved = fc.tuple(fc.array(fc.jsonValue({ maxDepth: 3 })), writers, fc.constantFrom("\n", "\r\n"));
  await fc.assert(
    fc.property(saved, ([specs, write, lineEnd]) => {
      const objects = specs.map((spec) => JSON.parse(JSON.stringify({ ...pod("a"), spec })) as object);
      const text = objects.map(write).join("\n---\n").replaceAll("\n", lineEnd);
      expect(readManifests(text).map(({ object }) => object)).toEqual(objects);
    }),
    seeded,
  );
});

test("damaged text is read or refused at one of its lines, and nothing else is thrown", async () => {
  const damage = fc.array(fc.tuple(fc.nat(two.length), fc.constantFrom(..."{}[]:-?&*!|>'\"#%,\t\n ".split(""))));
  await fc.assert(
    fc.property(damage, (edits) => {
      const text = edits.reduce((whole, [at, char]) => whole.slice(0, at) + char + whole.slice(at), two);
      let lines: number[];
      try {
        lines = readManifests(text).map(({ line }) => line);
      } catch (error) {
        if (!(error instanceof ManifestError)) throw error;
        lines = [error.line];
      }
      expect(lines.filter((line) => !(line >= 1 && line <= text.split("\n").length))).toEqual([]);
    }),
    { ...seeded, numRuns: 1000 },
  );
});
