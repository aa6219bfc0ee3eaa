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
])("%s reads as it does for kubectl", (text, value) => {
  expect(readYaml(text)).toEqual(value);
});

const laughs = Array.from({ length: 9 }, (_, n) => `&a${n + 1} [${`*a${n},`.repeat(9)}]`).join();

test.each<[string, string | Uint8Array, number, string]>([
  ["a tab", `${yaml("a")}spec:\n\tx: hunter2`, 6, "tab"],
  ["an open quote", `${yaml("a")}x: "hunter2`, 5, "missing"],
  ["a template", `${yaml("a")}x: {{ .Values.hunter2 }}`, 5, "template"],
  ["plain text", `${yaml("a")}---\nhunter2`, 6, "not a Kubernetes object"],
  ["no kind", "\napiVersion: v1\nmetadata: {name: a}", 2, "no kind"],
  ["a number for a name", yaml("1"), 1, "Quote it"],
  ["a number for a label", `${yaml("a")}  labels:\n    v: 1`, 6, "quotes"],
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
