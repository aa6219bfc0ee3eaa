#!/usr/bin/env node
// The `ingot` command of the npm package. It starts on the user's own Node, and hands over to the pinned one.
// What it imports must be listed under `files` in the root package.json.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { pinnedNode } from "./pinned-node.js";
import { checkPlatform } from "./platform.js";
import { Failure, say } from "./report.js";
import { run } from "./run.js";

const root = resolve(fileURLToPath(import.meta.url), "../../../..");

/** @param {string[]} args */
async function launch(args) {
  checkPlatform();
  // Linked to a checkout, it must follow the sources.
  if (existsSync(join(root, "pnpm-workspace.yaml"))) return (await import("./commands.js")).ingot(args);

  const cli = join(root, "dist/packages/cli/dist/main.js");
  if (!existsSync(cli)) {
    throw new Failure(
      "This package was made without its programs, because npm was not allowed to run its `prepare` script.\n" +
        "Pack it, or install it from git, again with --ignore-scripts=false.",
    );
  }
  const env = { ...process.env, INGOT_COMMAND: process.argv[1] };
  const withoutNpm = !process.env.npm_lifecycle_event;
  return (await run(await pinnedNode(root), [cli, ...args], { env, withoutNpm })).code;
}

try {
  process.exitCode = await launch(process.argv.slice(2));
} catch (error) {
  const failure = Failure.from(error, "Set INGOT_CACHE_DIR to a folder that you can write to.");
  say(failure.message);
  process.exitCode = failure.exitCode;
}
