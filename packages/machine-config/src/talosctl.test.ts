import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { parse, parseAllDocuments, stringify } from "yaml";
import { groundwork, groundworkDocuments, type Trial, trials } from "./patches.fixture.ts";
import { renderConfig } from "./render.ts";

const parts = new AsyncDisposableStack();
const configs = new Map<string, string>();
let dir: string;
let program: string;

async function talosctl(...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd: dir, env: { HOME: dir } })).stdout;
}

async function stored(text: string): Promise<string> {
  const path = join(dir, randomUUID());
  await writeFile(path, text);
  return path;
}

/** Ends with a merge of nothing, so that the result is always written from Talos's own types. Undefined if it fails. */
async function talosPatch(config: string, patches: string[]): Promise<string | undefined> {
  const files = await Promise.all(patches.map(stored));
  const args = [...files.map((file) => `--patch=@${file}`), "--patch=machine: {}"];
  return talosctl("machineconfig", "patch", await stored(config), ...args).catch((error) => {
    if (error.code !== 1) throw error;
    return undefined;
  });
}

function ingotPatch(config: string, strategicPatches: string[]): string | undefined {
  const result = renderConfig({ label: "Secret", bytes: Buffer.from(config) }, [{ label: "Server", strategicPatches }]);
  return result.ok ? Buffer.from(result.config).toString() : undefined;
}

beforeAll(async () => {
  dir = parts.use(tempDir()).path;
  program = await findProgram("talosctl");
  await talosctl(
    "gen",
    "config",
    "demo",
    "https://127.0.0.1:6443",
    "--output-types=controlplane,worker",
    "--with-docs=false",
  );
  for (const role of ["controlplane", "worker"]) {
    const generated = await readFile(join(dir, `${role}.yaml`), "utf8");
    const patch = [groundwork, ...groundworkDocuments].map((each) => stringify(each)).join("---\n");
    const config = (await talosPatch(generated, [patch]))!;
    configs.set(`${role}/many`, config).set(`${role}/one`, config.split(/^---\n/m)[0]!);
  }
});

afterAll(() => parts.disposeAsync());

/** Two configs agree if Talos reads the same from both. */
async function compare({ role, documents, patches }: Trial): Promise<"changed" | "unchanged" | "failed"> {
  const config = configs.get(`${role}/${documents}`)!;
  const ours = ingotPatch(config, patches);
  const [theirs, oursAsRead] = await Promise.all([talosPatch(config, patches), ours && talosPatch(ours, [])]);
  expect({ patches, fails: ours === undefined }).toEqual({ patches, fails: theirs === undefined });
  expect(`${patches.join("\n===\n")}\n${oursAsRead}`).toBe(`${patches.join("\n===\n")}\n${theirs}`);
  return theirs === undefined ? "failed" : theirs === config ? "unchanged" : "changed";
}

const seeded = Map.groupBy(await trials(6902, 20), ({ rule }) => rule);
const outcomes: string[] = [];

test.each([...seeded.keys()])("patches agree with talosctl's: %s", async (rule) => {
  const queue = seeded.get(rule)!.values();
  const seen: string[] = [];
  const work = async (): Promise<void> => {
    for (const trial of queue) seen.push(await compare(trial));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  expect(seen).toContain("changed");
  outcomes.push(...seen);
});

test("those were over 200 trials, with many that succeed and many that fail", () => {
  const count = (outcome: string): number => outcomes.filter((each) => each === outcome).length;
  expect(outcomes.length).toBeGreaterThan(200);
  expect(count("changed")).toBeGreaterThan(100);
  expect(count("failed")).toBeGreaterThan(25);
});

test.each([
  ["an unknown field", "machine: {future: 1}"],
  ["an unknown kind", "apiVersion: v1alpha1\nkind: FutureConfig\nname: a"],
  ["a value of the wrong type in an unset field", "machine: {udev: 1}"],
  ["deleting an unknown field", "machine: {future: {$patch: delete}}"],
  ["operations on several documents", "[{op: add, path: /debug, value: true}]"],
])("talosctl refuses %s, and Ingot does not", async (_, patch) => {
  const config = configs.get("worker/many")!;
  expect(await talosPatch(config, [patch])).toBeUndefined();
  expect(ingotPatch(config, [patch])).toBeDefined();
});

test("operations on several documents do what talosctl does to the first alone", async () => {
  const patch = stringify([
    { op: "copy", from: "/machine/install/disk", path: "/machine/sysctls/disk" },
    { op: "move", from: "/machine/nodeLabels", path: "/machine/nodeAnnotations" },
  ]);
  const [many, one] = [configs.get("worker/many")!, configs.get("worker/one")!];
  const [first, ...others] = parseAllDocuments((await talosPatch(ingotPatch(many, [patch])!, []))!);
  expect(first!.toJS()).toEqual(parse((await talosPatch(one, [patch]))!));
  expect(others.map((each) => each.toJS())).toEqual(
    parseAllDocuments(many)
      .slice(1)
      .map((each) => each.toJS()),
  );
});
