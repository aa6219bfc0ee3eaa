import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ensure } from "./ensure.js";
import { buildFingerprints, dependenciesFingerprint } from "./fingerprint.js";
import { node, pnpm, pnpmHome, pnpmSpec, root } from "./layout.js";
import { fetchArgs } from "./npm.js";
import { Failure } from "./report.js";
import { step } from "./step.js";

const downloadAdvice =
  "If a download failed, check the network, and the registry and proxy that `npm config list` shows. " +
  "Then run the same command again: it goes on from where it stopped.";

const needsGlibc = "Ingot's toolchain needs glibc 2.28 or newer, and a file system that allows programs to run.";

export function installPnpm() {
  return ensure(
    join(pnpmHome, "installed"),
    () => `${pnpmSpec} ${existsSync(pnpm)}`,
    async () => {
      rmSync(pnpmHome, { recursive: true, force: true });
      mkdirSync(pnpmHome, { recursive: true });
      // pnpm's install script only copies the native binary out of its platform package, so we run that in place.
      await step({
        title: `installing ${pnpmSpec}`,
        command: "npm",
        args: fetchArgs(pnpmSpec, pnpmHome),
        advice: downloadAdvice,
      });
      if (existsSync(pnpm)) chmodSync(pnpm, 0o755);
      checkRuns("pnpm", pnpm);
    },
  );
}

export async function installDependencies() {
  await installPnpm();
  await ensure(
    join(root, "node_modules", ".ingot-installed"),
    () => `${dependenciesFingerprint(root)} ${existsSync(node)}`,
    async () => {
      const registry = process.env.npm_config_registry;
      await step({
        title: "installing Node 24 and the dependencies",
        command: pnpm,
        args: ["install", "--frozen-lockfile", "--reporter=append-only"],
        // With CI set, pnpm replaces a foreign node_modules without asking. It does not read npm's variables.
        env: { CI: "true", NODE_ENV: undefined, ...(registry && { pnpm_config_registry: registry }) },
        advice: `${downloadAdvice}\nIf you changed a package.json, run \`npm run pnpm -- install\` first.`,
      });
      checkRuns("Node 24", node);
    },
  );
}

export async function build() {
  await installDependencies();
  /** @param {{ sources: string, outputs: string }} fingerprints */
  const spell = ({ sources, outputs }) => `${sources} ${outputs}`;
  await ensure(
    join(root, "node_modules", ".ingot-built"),
    () => spell(buildFingerprints(root)),
    async () => {
      // Taken first, so that a file saved during the build causes another.
      const { sources } = buildFingerprints(root);
      await step({
        title: "building",
        command: join(root, "node_modules", ".bin", "turbo"),
        args: ["run", "build", "--output-logs=errors-only"],
        advice: "Fix that and run the same command again. To start afresh, delete node_modules and .turbo.",
      });
      return spell({ ...buildFingerprints(root), sources });
    },
  );
}

/**
 * Both binaries are optional dependencies, whose failed download does not fail an installation.
 * @param {string} name
 * @param {string} path
 */
function checkRuns(name, path) {
  if (spawnSync(path, ["--version"], { cwd: "/", stdio: "ignore" }).status === 0) return;
  const fault = existsSync(path) ? "does not run" : "was not downloaded";
  throw new Failure(`${name} ${fault} (${path}).\n${needsGlibc}\n${downloadAdvice}`);
}
