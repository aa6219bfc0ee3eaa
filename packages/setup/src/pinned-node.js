import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ensure } from "./ensure.js";
import { fetchArgs } from "./npm.js";
import { Failure, say } from "./report.js";
import { exitCodeOf, run } from "./run.js";

const name = `node-linux-${process.arch}`;

/** @param {string} dir */
const manifestIn = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

/**
 * The Node that the installed package at `root` runs on. That is an optional dependency, which npm may leave out.
 * @param {string} root
 */
export async function pinnedNode(root) {
  /** @type {string} */
  const version = manifestIn(root).optionalDependencies[name];
  const folders = createRequire(join(root, "package.json")).resolve.paths(name) ?? [];
  const installed = folders
    .map((folder) => join(folder, name))
    .find((dir) => ["bin/node", "package.json"].every((file) => existsSync(join(dir, file))));
  return installed && manifestIn(installed).version === version ? join(installed, "bin/node") : fetchNode(version);
}

/** @param {string} version */
async function fetchNode(version) {
  const { INGOT_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  const cache = INGOT_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "ingot");
  const home = resolve(cache, `node-${version}-${process.arch}`);
  const node = join(home, "node_modules", name, "bin/node");
  await ensure(
    join(home, "installed"),
    () => String(existsSync(node)),
    async () => {
      say(`installing Node ${version} into ${home}`);
      rmSync(home, { recursive: true, force: true });
      mkdirSync(home, { recursive: true });
      const args = fetchArgs(`${name}@${version}`, home);
      const { code, interruptedBy } = await run("npm", args, { stdio: ["ignore", 2, 2] });
      if (interruptedBy) throw new Failure("stopped while installing Node", exitCodeOf(interruptedBy));
      if (code === 0) return;
      throw new Failure(
        "installing Node failed; the cause is above.\n" +
          "Check the network, and the registry and proxy that `npm config list` shows. Then try again.",
      );
    },
  );
  return node;
}
