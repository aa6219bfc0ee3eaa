import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parseAllDocuments } from "yaml";
import { patchFaults } from "./faults.ts";
import { type PatchSource, renderConfig, type Rendering } from "./render.ts";
import type { Additions } from "./talos.ts";

// What talosctl can confirm is in talosctl.test.ts.

const version = "version: v1alpha1\n";
const nodeLabel = "metal.sidero.dev/uuid=s1";
const link = { apiUrl: "grpc://192.0.2.1:8081?jointoken=t", events: "[fd00::1]:4002", logs: "[fd00::1]:4001" };
const kind = (name: string, rest = ""): string => `apiVersion: v1alpha1\nkind: ${name}\n${rest}`;

function render(config: string, sources: Omit<PatchSource, "label">[], additions?: Additions): Rendering {
  const labelled = sources.map((source, index) => ({ ...source, label: `Server s${index + 1}` }));
  return renderConfig({ label: "Secret team/config", bytes: Buffer.from(config) }, labelled, additions);
}

function textOf(rendering: Rendering): string {
  if (!rendering.ok) throw new Error(rendering.message);
  return Buffer.from(rendering.config).toString();
}

const documentsOf = (rendering: Rendering) => parseAllDocuments(textOf(rendering)).map((each) => each.toJS());
const merge = (config: string, ...strategicPatches: string[]) => render(version + config, [{ strategicPatches }]);
const refusal = (reason: string, text: string) => ({ ok: false, reason, message: expect.stringContaining(text) });

test("each object's configPatches come before its strategicPatches, and the class before the Server", () => {
  const source = (who: string) => ({
    strategicPatches: [`machine: {certSANs: [${who}2]}`, `- {op: add, path: /machine/certSANs/-, value: ${who}3}`],
    configPatches: [{ op: "add", path: "/machine/certSANs/-", value: `${who}1` }],
  });
  const rendering = render(`${version}machine: {certSANs: []}`, [source("c"), source("s")]);
  expect(documentsOf(rendering)[0].machine.certSANs).toEqual(["c1", "c2", "c3", "s1", "s2", "s3"]);
  expect(rendering).toMatchObject({ patches: 6 });
});

test("a class that adds a document does not break the Server's operations", () => {
  const sources = [
    { strategicPatches: [kind("FutureConfig")] },
    { configPatches: [{ op: "move", from: "/a", path: "/b" }] },
  ];
  expect(textOf(render(`${version}a: 0644`, sources))).toBe(`${version}b: 0644\n---\n${kind("FutureConfig")}`);
});

describe("rules of a Talos newer than the tests' talosctl", () => {
  test("extraArgs are replaced per key, by a list or an empty string too", () => {
    const args = (text: string): string => `machine: {kubelet: {extraArgs: ${text}}}`;
    const [{ machine }] = documentsOf(
      merge(args("{a: [x], b: x, c: x, d: x}"), args('{a: [z], b: [z], c: "", d: null}')),
    );
    expect(machine.kubelet.extraArgs).toEqual({ a: ["z"], b: ["z"], c: "", d: "x" });
  });

  test("an image verification rule replaces the one with its pattern", () => {
    const rules = (text: string): string => kind("ImageVerificationConfig", `rules: ${text}`);
    const rendering = merge(
      `---\n${rules("[{image: a, skip: true}, {image: b}]")}`,
      rules("[{image: c}, {image: a, deny: true}]"),
    );
    expect(documentsOf(rendering)[1].rules).toEqual([{ image: "a", deny: true }, { image: "b" }, { image: "c" }]);
  });
});

describe("documents", () => {
  const kept = `${kind("FutureConfig", "list: [ 1,2 ] # kept")}`;

  test.each([
    [
      "an unknown one passes byte for byte",
      `${version}---\n${kept}`,
      kind("B"),
      `${version}---\n${kept}\n---\n${kind("B")}`,
    ],
    [
      "an unknown one merges as usual",
      `${version}---\n${kept}`,
      kind("FutureConfig", "list: [3]"),
      `${version}---\n${kind("FutureConfig", "list:\n  - 1\n  - 2\n  - 3\n")}`,
    ],
    [
      "the machine config moves to the front",
      `${kind("A")}---\n${version}`,
      "debug: true",
      `${version}debug: true\n---\n${kind("A")}`,
    ],
    ["the first one can be deleted", `${kind("A")}---\n${version}`, kind("A", "$patch: delete"), `---\n${version}`],
    ["JSON becomes YAML", '{"version": "v1alpha1"}', "debug: true", '"version": "v1alpha1"\ndebug: true\n'],
    ["an empty patch changes nothing", version, "# nothing\n---\n{}", version],
  ])("%s", (_, config, patch, result) => {
    expect(textOf(render(config, [{ strategicPatches: [patch] }]))).toBe(result);
  });
});

describe("additions", () => {
  const labelled = (labels: unknown) => ({ kubelet: { extraArgs: { "node-labels": labels } } });

  test.each([
    ["no machine section", "cluster: {}", labelled(nodeLabel)],
    ["an empty machine section", "machine:", labelled(nodeLabel)],
    ["no kubelet", "machine: {type: worker}", { type: "worker", ...labelled(nodeLabel) }],
    ["other labels", "machine: {kubelet: {extraArgs: {node-labels: a=b}}}", labelled(`a=b,${nodeLabel}`)],
    ["a list of labels", "machine: {kubelet: {extraArgs: {node-labels: [a=b]}}}", labelled(["a=b", nodeLabel])],
  ])("a config with %s gets the node label", (_, config, machine) => {
    expect(documentsOf(render(version + config, [], { nodeLabel }))[0].machine).toEqual(machine);
  });

  test("no patch can take the label away, or point SideroLink elsewhere", () => {
    const strategicPatches = [
      "machine: {kubelet: {extraArgs: {node-labels: a=b}}}",
      `${kind("SideroLinkConfig", "apiUrl: grpc://192.0.2.9:1\n")}---\n${kind("KmsgLogConfig", "name: own")}`,
    ];
    expect(documentsOf(render(version, [{ strategicPatches }], { nodeLabel, link }))).toEqual([
      { version: "v1alpha1", machine: labelled(`a=b,${nodeLabel}`) },
      { apiVersion: "v1alpha1", kind: "SideroLinkConfig", apiUrl: link.apiUrl },
      { apiVersion: "v1alpha1", kind: "KmsgLogConfig", name: "own" },
      { apiVersion: "v1alpha1", kind: "EventSinkConfig", endpoint: "[fd00::1]:4002" },
      { apiVersion: "v1alpha1", kind: "KmsgLogConfig", name: "remote-log", url: "tcp://[fd00::1]:4001" },
    ]);
  });

  test.each([
    ["cloud-config", "#cloud-config\nusers: [ a ] # kept\n"],
    ["Ignition", '{ "ignition": {"version": "3.4.0"} }'],
    ["a script that writes a Talos config", `#!/bin/sh\ncat <<E\n${version}machine: {}\nE\n`],
    ["a Kubernetes object", `kind: A\n${version}`],
    ["nothing", ""],
  ])("%s gets none", (_, config) => {
    expect(textOf(render(config, [], { nodeLabel, link }))).toBe(config);
  });

  test.each([
    ['machine: "hunter2', "not valid YAML at line 2"],
    ["machine: {kubelet: hunter2}", '"kubelet" is not a mapping'],
    [`---\n${kind("hunter2")}---\n${kind("hunter2")}`, "two of its documents have the same"],
  ])("a Talos config with %j is never served without them", (config, cause) => {
    const rendering = render(version + config, [], { nodeLabel, link });
    expect(rendering).toEqual(refusal("ConfigNotPatchable", cause));
    expect(JSON.stringify(rendering)).not.toContain("hunter2");
  });
});

test("a Talos config that was pasted from a web page is refused, and not served bare", () => {
  const rendering = render("version:\u00a0v1alpha1\nmachine: {}\n", [], { nodeLabel });
  expect(rendering).toEqual(refusal("ConfigNotPatchable", "line 1: a no-break space"));
});

describe("faults", () => {
  test.each([
    ['machine:\n  token: "hunter2', "not valid YAML at line 2"],
    ["hunter2", "its document 1 is not a mapping"],
    ["install: {disk: hunter2}", 'its document 1 has no "machine", "cluster" or "kind"'],
    ["kind: hunter2", 'only one of "apiVersion" and "kind"'],
    ["debug: true\n---\nmachine: {token: hunter2}", "its document 2 repeats an earlier one"],
    ["$patch: delete", "would delete the machine config"],
    ["machine: {$patch: hunter2}", '"$patch" at "/machine" is not "delete"'],
    ["machine: {files: [{$patch: delete}]}", 'an item of "/machine/files" without saying which'],
    ["machine: {files: [{path: hunter2, op: {$patch: delete}}]}", `"/machine/files/op" inside a list's item`],
    ["[{op: hunter2, path: /a}]", "in operation 1, its op is unknown"],
    ["[{op: remove, path: /a}, {op: copy, path: /a}]", 'in operation 2, it has no "from"'],
    ["[hunter2]", 'in operation 1, it lacks "op" or "path"'],
  ])("%j is refused without a config, and when it is applied", (patch, cause) => {
    const faults = patchFaults({ strategicPatches: ["machine: {}", patch] });
    expect(faults).toEqual([{ field: "spec.strategicPatches[1]", message: expect.stringContaining(cause) }]);
    const message = `Server s1: strategicPatches[1] failed: ${faults[0]!.message}.`;
    expect(merge("", "machine: {}", patch)).toEqual({ ok: false, reason: "PatchFailed", message });
    expect(message).not.toContain("hunter2");
  });

  test("malformed configPatches are refused without a config", () => {
    const configPatches = [
      { op: "add", path: "/a", value: null },
      { op: "add", path: "a", value: 1 },
      { op: "move", path: "/a" },
    ];
    expect(patchFaults({ configPatches })).toEqual([
      { field: "spec.configPatches[1]", message: 'its path must start with "/"' },
      { field: "spec.configPatches[2]", message: expect.stringContaining('it has no "from"') },
    ]);
  });

  test.each([
    ["machine: {token: [hunter2]}", 'failed: it has a list at "/machine/token", where the config has a single value'],
    [
      "machine: {env: {B: {$patch: delete}}}",
      'failed: it deletes the key "/machine/env/B", which the config does not have',
    ],
    ["machine: {files: [{content: hunter2, $patch: delete}]}", 'failed: it deletes an item of "/machine/files", which'],
    [
      kind("A", "name: hunter2\n$patch: delete"),
      "failed: its document 1 deletes from a document that the config does not have",
    ],
    [
      "[{op: test, path: /machine/token, value: a}]",
      ', operation 1 (path "/machine/token") failed: the config holds another',
    ],
  ])("%j is named when it does not fit the config", (patch, cause) => {
    expect(patchFaults({ strategicPatches: [patch] })).toEqual([]);
    const rendering = merge("machine: {token: hunter2, env: {A: hunter2}, files: [{content: a}]}", patch);
    expect(rendering).toEqual(refusal("PatchFailed", `strategicPatches[0]${cause.startsWith(",") ? "" : " "}${cause}`));
    expect(JSON.stringify(rendering)).not.toContain("hunter2");
  });

  test("patches cannot make the work or the result grow without bound", () => {
    const times = (count: number, make: (n: number) => string): string[] =>
      Array.from({ length: count }, (_, n) => make(n));
    const nics = `machine: {network: {interfaces: [${times(5000, (n) => `{interface: e${n}}`).join()}]}}`;
    const searches = times(500, () => "machine: {network: {interfaces: []}}");
    expect(merge(nics, ...searches)).toEqual(refusal("PatchFailed", "steps of searching"));
    expect(merge("", ...times(1001, () => ""))).toEqual(refusal("PatchFailed", "more than 1000 strategicPatches"));
    expect(merge("", ...times(1000, (n) => kind(`K${n}`)))).toEqual(refusal("PatchFailed", "more than 1000 documents"));
    expect(merge("", `machine: ${"[".repeat(70)}${"]".repeat(70)}`)).toEqual(
      refusal("PatchFailed", "more than 64 levels"),
    );
    const large = times(5, (n) => kind(`K${n}`, `text: ${"x".repeat(1_000_000)}`));
    expect(merge("", ...large)).toEqual(refusal("ConfigNotPatchable", "beyond 4 MiB"));
  });

  test("any text is either refused or gives valid YAML, and one that admission refuses never applies", async () => {
    const pieces = [
      "machine:",
      "env:",
      "files:",
      "$patch: delete",
      "kind: A",
      "apiVersion: v1",
      "__proto__:",
      "- ",
      "---",
      "[]",
      "{}",
      "a: 0",
      "&x",
      "*x",
      "null",
    ];
    const line = fc.tuple(
      fc.constantFrom("", "", "  ", "    "),
      fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 2 }),
    );
    const text = fc
      .array(line, { maxLength: 5 })
      .map((lines) => lines.map(([indent, words]) => indent + words.join(" ")).join("\n"));
    const property = fc.property(text, (patch) => {
      const rendering = merge("machine: {env: {a: b}, files: [{a: 0}]}", patch);
      if (patchFaults({ strategicPatches: [patch] }).length > 0) expect(rendering.ok).toBe(false);
      if (rendering.ok) expect(parseAllDocuments(textOf(rendering)).flatMap(({ errors }) => errors)).toEqual([]);
    });
    await fc.assert(property, { seed: 7396, numRuns: 2000 });
  });
});
