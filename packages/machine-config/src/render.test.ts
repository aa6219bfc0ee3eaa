import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parse, stringify } from "yaml";
import type { Operation } from "./operations.ts";
import { renderConfig, type Rendering } from "./render.ts";

function render(config: string | Uint8Array, ...configPatches: Operation[]): Rendering {
  const secret = { label: "Secret team/config", bytes: Buffer.from(config) };
  return renderConfig(secret, [{ label: "Server s1", configPatches }]);
}

function textOf(rendering: Rendering): string {
  if (!rendering.ok) throw new Error(rendering.message);
  return Buffer.from(rendering.config).toString();
}

const patched = (...args: Parameters<typeof render>): string => textOf(render(...args));
const add = (path: string, value: unknown): Operation => ({ op: "add", path, value });
const refusal = (reason: string, message: string): object => ({
  ok: false,
  reason,
  message: expect.stringContaining(message),
});

describe("operations", () => {
  const base = "a: {b: 1, c: [x, z]}\n";

  test.each<[string, Operation, unknown]>([
    ["add creates a key", add("/d", { e: [null, true] }), { a: { b: 1, c: ["x", "z"] }, d: { e: [null, true] } }],
    ["add overwrites a key", add("/a", 2), { a: 2 }],
    ["add inserts into a list", add("/a/c/1", "y"), { a: { b: 1, c: ["x", "y", "z"] } }],
    ["add appends", add("/a/c/-", []), { a: { b: 1, c: ["x", "z", []] } }],
    ["add unescapes the path", add("/~01~1", 0), { a: { b: 1, c: ["x", "z"] }, "~1/": 0 }],
    ["remove drops a key", { op: "remove", path: "/a" }, {}],
    ["remove closes a list's gap", { op: "remove", path: "/a/c/0" }, { a: { b: 1, c: ["z"] } }],
    ["replace keeps a list's length", { op: "replace", path: "/a/c/0", value: 0 }, { a: { b: 1, c: [0, "z"] } }],
    ["replace takes the root", { op: "replace", path: "", value: { z: 1 } }, { z: 1 }],
    ["move renames", { op: "move", from: "/a/c", path: "/c" }, { a: { b: 1 }, c: ["x", "z"] }],
    ["move counts after removal", { op: "move", from: "/a/c/0", path: "/a/c/1" }, { a: { b: 1, c: ["z", "x"] } }],
    ["move may stay put", { op: "move", from: "/a", path: "/a" }, { a: { b: 1, c: ["x", "z"] } }],
    ["copy duplicates", { op: "copy", from: "/a/b", path: "/a/c/0" }, { a: { b: 1, c: [1, "x", "z"] } }],
    ["test ignores key order", { op: "test", path: "/a", value: { c: ["x", "z"], b: 1 } }, parse(base)],
  ])("%s", (_, operation, result) => {
    expect(parse(patched(base, operation))).toEqual(result);
  });

  test.each<[Operation, string]>([
    [add("/x/y", 1), 'the config has nothing at "/x"'],
    [add("/a/b/c", 1), '"/a/b" is neither a mapping nor a list'],
    [add("/a/c/3", 1), '"/a/c" is a list without that position'],
    [add("/a/c/01", 1), '"/a/c" is a list without that position'],
    [add("a", 1), 'its path must start with "/"'],
    [add("/a~", 1), 'its path holds a lone "~"'],
    [add("/n", 2 ** 63), "its value holds an integer too large"],
    [add("", "text"), "the whole document must stay a mapping"],
    [{ op: "add", path: "/n" }, 'it has no "value"'],
    [{ op: "replace", path: "/a/c/-", value: 1 }, 'the config has nothing at "/a/c/-"'],
    [{ op: "remove", path: "/a/c/length" }, 'the config has nothing at "/a/c/length"'],
    [{ op: "remove", path: "" }, "it would remove the whole document"],
    [{ op: "copy", path: "/n" }, 'it has no "from"'],
    [{ op: "move", from: "/a", path: "/a/n" }, "it would move a value into itself"],
    [{ op: "test", path: "/a/b", value: "1" }, "the config holds another value there"],
    [{ op: "test", path: "/a/c", value: ["x"] }, "the config holds another value there"],
    [{ op: "merge", path: "/a" }, "its op is unknown"],
  ])("%j is refused by object, index and path", (operation, cause) => {
    expect(render(base, add("/first", 1), operation)).toEqual(
      refusal("PatchFailed", `Server s1: configPatches[1] (path "${operation.path}") failed: ${cause}`),
    );
  });

  test("sources apply in order", () => {
    const sources = [
      { label: "ServerClass c", configPatches: [add("/l/-", "class")] },
      { label: "Server s", configPatches: [add("/l/-", "server")] },
    ];
    const rendering = renderConfig({ label: "Secret s", bytes: Buffer.from("l: []") }, sources);
    expect(textOf(rendering)).toBe("l:\n  - class\n  - server\n");
  });

  test("a config that is not Talos's is never served without its strategic patches", () => {
    const sources = [{ label: "ServerClass c", strategicPatches: ["a: 1"] }];
    expect(renderConfig({ label: "Secret s", bytes: Buffer.from("a: 0") }, sources)).toEqual(
      refusal("StrategicPatchesUnsupported", "ServerClass c has strategicPatches"),
    );
  });

  test("names from Object.prototype are ordinary keys", () => {
    expect(render(base, add("/__proto__/polluted", 1))).toEqual(refusal("PatchFailed", 'nothing at "/__proto__"'));
    expect(render(base, { op: "copy", from: "/constructor", path: "/n" })).toMatchObject({ ok: false });
    expect(patched("{}\n#", add("/__proto__", {}), add("/__proto__/polluted", 1))).toBe(
      '"__proto__":\n  polluted: 1\n',
    );
    expect({}).not.toHaveProperty("polluted");
  });
});

describe("scalars keep their meaning", () => {
  test("those of the config keep their spelling", () => {
    const config = [
      "mode: 0644",
      'quotedMode: "0644"',
      "bare: on",
      'quoted: "on"',
      "big: 123456789012345678901234567890",
      "version: 1.10",
      "mac: 52:54:00:12:34:56",
      "date: 2024-01-02",
      "0x10: hex key",
      "blob: !!binary aGk=",
      "custom: !vault abc",
      "script: |\n  #!/bin/sh\n\n    echo hi",
      "",
    ].join("\n");
    expect(patched(config, { op: "copy", from: "/mode", path: "/again" })).toBe(`${config}again: 0644\n`);
  });

  test.each(["on", "No", "0644", "1e3", "1_000", "52:54:00:12:34:56", "2024-01-02", "null", "~", "", "<<", "a: b"])(
    "the string %j from a patch is quoted",
    (text) => expect(patched("a: 1", add("/a", text))).toBe(`a: "${text}"\n`),
  );

  test("characters that only YAML 1.1 takes for line breaks are escaped", () => {
    expect(patched("a: 1", add("/a", "x\u0085y\u2028z\n"))).toBe('a: "x\\u0085y\\u2028z\\n"\n');
  });

  test.each<[string, unknown]>([
    ["0644", 420],
    ["0o17", 15],
    ["-0x10", -16],
    ["1.0", 1],
    ["on", "on"],
    ["True", true],
    ["", null],
    ["10.0.0.1", "10.0.0.1"],
    ["!!str 1", "1"],
  ])("test reads %j as %j", (yaml, value) => {
    expect(render(`a: ${yaml}`, { op: "test", path: "/a", value })).toMatchObject({ ok: true });
  });

  test("any JSON survives, from the config or from a patch, for YAML 1.1 and 1.2 readers", async () => {
    const pieces = fc.constantFrom(..."\n\n \t\r#:-'\"\\|a0é\u0085", "on", "---", "k".repeat(600));
    const text = fc.string({ unit: pieces, maxLength: 6 });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(text, text, fc.integer(), fc.constantFrom(null, true, 1.5, 1e-7)),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
      ),
    }));
    const property = fc.property(value, value, (kept, added) => {
      const config = stringify({ kept }, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false });
      const output = patched(config, add("/added", added));
      expect(parse(output, { version: "1.1" })).toEqual({ ...parse(config, { version: "1.1" }), added });
      expect(parse(output, { version: "1.2" })).toEqual({ ...parse(config, { version: "1.2" }), added });
    });
    await fc.assert(property, { seed: 6902, numRuns: 400 });
  });
});

describe("documents", () => {
  const link = "apiVersion: v1alpha1 # kept\r\nkind:   'SideroLinkConfig'\r\nlist: [ 1,2 ]\r\n";

  test.each([
    ["a cloud-config header", "#cloud-config\na: 1\n", "#cloud-config\na: 1\nz: 2\n"],
    ["a header alone", "#cloud-config", "#cloud-config\nz: 2\n"],
    ["a header before a marker", "#cloud-config\n---\na: 1\n", "#cloud-config\n---\na: 1\nz: 2\n"],
    ["a byte order mark", "\ufeff#cloud-config\na: 1\n", "#cloud-config\na: 1\nz: 2\n"],
    ["CRLF", "a: |\r\n  x\r\n  y\r\n", "a: |\n  x\n  y\nz: 2\n"],
    ["CR", "a: 1\rb: 1\r", "a: 1\nb: 1\nz: 2\n"],
    ["UTF-16", Buffer.from("\ufeffa: é\r\n", "utf16le"), "a: é\nz: 2\n"],
    ["directives and an end marker", "%YAML 1.1\n---\na: on\n...\n", "%YAML 1.1\n---\na: on\nz: 2\n...\n"],
    ["JSON", '{\n\t"a": [1.0, 12345678901234567890, "on"]\n}', '{"a":[1.0,12345678901234567890,"on"],"z":2}\n'],
    ["the machine config first", `a: 1\n---\n${link}`, `a: 1\nz: 2\n---\n${link}`],
    ["the machine config between", `${link}--- {a: 1}\n---\n${link}---`, `${link}---\na: 1\nz: 2\n---\n${link}---`],
    ["two documents without kind", "a: 1\n...\nmachine: {}\n", "a: 1\n...\nmachine: {}\nz: 2\n"],
    ["a marker inside a block", "a: |\n  ---\n  x\n", "a: |\n  ---\n  x\nz: 2\n"],
  ])("patches a config with %s", (_, config, result) => {
    expect(patched(config, add("/z", 2))).toBe(result);
  });

  test("without patches any bytes pass unchanged", () => {
    const bytes = gzipSync("#!/bin/sh\n");
    expect(render(bytes)).toEqual({ ok: true, config: bytes, patches: 0 });
  });

  test("a patch changes one use of an anchor, and reaches merged keys", () => {
    const config = "a: &x {n: 1, m: 1}\nb: *x\nc: {m: 5, <<: *x}\n";
    const output = patched(config, add("/a/n", 2), { op: "replace", path: "/c/n", value: 3 });
    expect(parse(output)).toEqual({ a: { n: 2, m: 1 }, b: { n: 1, m: 1 }, c: { n: 3, m: 5 } });
  });

  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");

  test.each([
    ["bad syntax", 'kind: A\n---\na: 1\nb: "hunter2\\q"\n', "not valid YAML at line 4"],
    ["a repeated key", "hunter2: 1\nhunter2: 2\n", "line 2: a key is repeated"],
    ["an unknown alias", "a: *hunter2\n", "line 1: an alias names no finished anchor"],
    ["an alias of itself", "a: &hunter2 [*hunter2]\n", "line 1: an alias names no finished anchor"],
    ["a template", "a: {{ hunter2 }}\n", "line 1: a key is not text"],
    ["a Markdown fence", "```yaml\na: hunter2\n```\n", "line 1: a Markdown fence is left in"],
    ["a no-break space", "a:\u00a0hunter2\nb: 1\n", "line 1: a no-break space"],
    ["too many tokens", `a: ${"[".repeat(500_000)}`, "more than 100000 YAML tokens"],
    ["a script", "#!/bin/sh\necho hunter2\n", "not a YAML mapping"],
    ["compressed bytes", gzipSync("a: hunter2"), "not UTF-8 text"],
    ["no machine config", "kind: A\n---\nkind: hunter2\n", "it holds 2 documents"],
    ["two machine configs", "machine: 1\n---\nmachine: hunter2\n", "it holds 2 documents"],
    ["too many documents", "---\n".repeat(1001), "more than 1000 documents"],
    ["too many bytes", `a: ${"x".repeat(2 ** 20)}`, "over 1 MiB"],
    ["deep nesting", `a: ${"[".repeat(65)}${"]".repeat(65)}`, "more than 64 levels"],
    ["nesting beyond the stack", `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, "nests"],
    ["aliases that multiply", `a0: &a0 hunter2\n${laughs}`, "beyond 100000 values"],
    ["aliases of a long text", `a: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(50)}]`, "beyond 4 MiB"],
  ])("refuses %s without quoting it", (_, config, cause) => {
    const rendering = render(config, add("/z", 2));
    expect(rendering).toEqual(refusal("ConfigNotPatchable", cause));
    expect(JSON.stringify(rendering)).not.toContain("hunter2");
  });

  test("patches cannot multiply or deepen a config without bound", () => {
    const doubling = Array.from({ length: 30 }, () => ({ op: "copy", from: "/a", path: "/a/-" }));
    expect(render("a: [1]", ...doubling)).toEqual(refusal("PatchFailed", "beyond 100000 values"));
    const deepening = Array.from({ length: 70 }, () => ({ op: "copy", from: "", path: "/a" }));
    expect(render("a: 1", ...deepening)).toEqual(refusal("PatchFailed", "more than 64 levels"));
    const many = Array.from({ length: 1001 }, () => add("/a", 1));
    expect(render("a: 1", ...many)).toEqual(refusal("PatchFailed", "more than 1000 configPatches"));
  });
});
