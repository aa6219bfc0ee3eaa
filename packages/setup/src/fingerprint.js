import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

const rootManifests = ["package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml"];
const skipped = new Set(["node_modules", ".turbo", ".cache"]);

/**
 * Changes when the dependencies must be installed again. An installation holds absolute paths, so a move counts.
 * @param {string} root
 */
export function dependenciesFingerprint(root) {
  const members = ["packages", "services"].flatMap((group) =>
    entries(root, group).map(({ name }) => join(group, name)),
  );
  const manifests = [...rootManifests, ...[...members, "e2e"].map((member) => join(member, "package.json"))];
  const present = manifests.filter((path) => existsSync(join(root, path)));
  return digest([root, process.arch, ...present.flatMap((path) => [path, readFileSync(join(root, path), "utf8")])]);
}

/**
 * `sources` changes when something that the build reads does, and `outputs` when something that it wrote does.
 * They go by file times, which takes milliseconds; turbo then goes by content.
 * @param {string} root
 */
export function buildFingerprints(root) {
  const configs = [...rootManifests, "turbo.json", "tsconfig.json"];
  const paths = [...configs, ...["packages", "services", "proto"].flatMap((dir) => filesUnder(root, dir))];
  /** @param {string} path */
  const isOutput = (path) => path.split(sep).includes("dist");
  /** @param {string} path */
  const describe = (path) => {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    return `${path} ${stats?.size} ${stats?.mtimeMs}`;
  };
  return {
    sources: digest(paths.filter((path) => !isOutput(path) && !path.endsWith(".test.ts")).map(describe)),
    outputs: digest(paths.filter(isOutput).map(describe)),
  };
}

/**
 * @param {string} root
 * @param {string} dir
 * @returns {string[]}
 */
function filesUnder(root, dir) {
  return entries(root, dir).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(root, join(dir, entry.name)) : [join(dir, entry.name)],
  );
}

/**
 * @param {string} root
 * @param {string} dir
 */
function entries(root, dir) {
  if (!existsSync(join(root, dir))) return [];
  return readdirSync(join(root, dir), { withFileTypes: true }).filter(({ name }) => !skipped.has(name));
}

/** @param {string[]} parts */
function digest(parts) {
  return createHash("sha256").update(parts.join("\0")).digest("hex");
}
