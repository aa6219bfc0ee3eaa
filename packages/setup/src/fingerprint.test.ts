import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildFingerprints, dependenciesFingerprint } from "./fingerprint.js";

let root: string;

function edit(path: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  appendFileSync(join(root, path), "x");
}

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "ingot-"));
  ["package.json", "pnpm-lock.yaml", "packages/a/package.json", "packages/a/src/a.ts"].forEach(edit);
});
afterEach(() => rmSync(root, { recursive: true }));

test.each([
  ["pnpm-lock.yaml", ["dependencies", "sources"]],
  ["services/new/package.json", ["dependencies", "sources"]],
  ["e2e/package.json", ["dependencies"]],
  ["packages/a/src/a.ts", ["sources"]],
  ["turbo.json", ["sources"]],
  ["packages/a/dist/main.js", ["outputs"]],
  ["packages/a/src/a.test.ts", []],
  ["packages/a/.turbo/turbo-build.log", []],
  ["packages/a/node_modules/b/index.js", []],
  ["docs/development.md", []],
])("editing %s changes %j", (path, changed) => {
  const take = () => Object.entries({ dependencies: dependenciesFingerprint(root), ...buildFingerprints(root) });
  const before = new Map(take());
  edit(path);
  expect(take().flatMap(([name, value]) => (before.get(name) === value ? [] : [name]))).toEqual(changed);
});
