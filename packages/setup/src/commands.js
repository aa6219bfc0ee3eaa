import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { undoGlobalLink } from "./global-link.js";
import { plainSummaryOf, summaryOf } from "./jest-results.js";
import { callerDir, env, node, pnpm, root } from "./layout.js";
import { run } from "./run.js";
import { step } from "./step.js";
import { build, installDependencies, installPnpm } from "./toolchain.js";

/** @typedef {(args: string[]) => Promise<number>} Command Takes the arguments after `--`; returns the exit code. */

/** The pnpm commands that bring the lockfile up to date, and so must work while it is not. */
const lockfileCommands = ["install", "i", "add", "remove", "rm", "update", "up", "dedupe"];

/** @type {Command} */
export async function ingot(args) {
  await build();
  return handOver(node, [join(root, "packages/cli/dist/main.js"), ...args], callerDir);
}

/** @type {Command} */
async function test(args) {
  await installDependencies();
  await step({
    title: "linting",
    command: pnpm,
    args: ["--silent", "run", "lint"],
    advice: "`npm run pnpm -- format` mends formatting.",
  });
  await step({
    title: "checking types",
    command: pnpm,
    args: ["--silent", "run", "types"],
    advice: "`npm run pnpm -- types` runs this step alone.",
  });
  await build();
  await findPrograms();
  return jest(args);
}

function findPrograms() {
  return step({
    title: "finding the programs that the tests use",
    command: node,
    args: ["packages/local-cluster/src/fetch-programs.ts"],
    env: { NODE_USE_ENV_PROXY: "1" },
    advice: "docs/development.md lists the programs and where they come from.",
  });
}

/** @param {string[]} args */
async function jest(args, summarize = summaryOf) {
  // Tests mostly wait on other processes, so jest's default of one worker on two cores is too few.
  // Each worker runs its own API server, so its default on sixty-four is too many.
  const workers = Math.min(Math.max(availableParallelism() >> 1, 2), 6);
  const workersChosen = args.some((arg) => /^(-i$|-w|--runInBand|--maxWorkers)/.test(arg));
  const dir = mkdtempSync(join(tmpdir(), "ingot-jest-"));
  const report = join(dir, "results.json");
  try {
    const flags = ["--json", `--outputFile=${report}`, ...(workersChosen ? [] : [`--maxWorkers=${workers}`])];
    // A run starts hundreds of short-lived services and API servers, which would otherwise spend much of their time
    // compiling the same bundles and collecting garbage.
    const tuning = { NODE_COMPILE_CACHE: join(dir, "compiled"), GOGC: "400" };
    const code = await handOver(pnpm, ["--silent", "run", "jest", ...flags, ...args], root, tuning);
    const results = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {};
    if ("numPassedTests" in results) console.log(summarize(results));
    return code;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/**
 * @param {string} folder In e2e.
 * @returns {Command}
 */
function testGroup(folder) {
  return async (args) => {
    await build();
    await findPrograms();
    return jest([`--config=e2e/${folder}/jest.config.js`, ...args], plainSummaryOf);
  };
}

/**
 * @param {string} folder In e2e/src, with a run.ts that fetches its own programs.
 * @returns {Command}
 */
function runner(folder) {
  return async (args) => {
    await build();
    return handOver(node, [`e2e/src/${folder}/run.ts`, ...args], root);
  };
}

/** @type {Command} */
async function testInstall(args) {
  await installDependencies();
  await findPrograms();
  return jest(["--config=e2e/install/jest.config.js", "--runInBand", ...args], plainSummaryOf);
}

/**
 * npm runs this before it packs the checkout, and twice when it installs from git.
 * @type {Command}
 */
async function prepare() {
  // pnpm runs it too, at the end of the very installation that it would start.
  if (basename(process.env.npm_execpath ?? "").startsWith("pnpm")) return 0;
  undoGlobalLink(root, process.env);
  await installDependencies();
  await step({
    title: "bundling the package",
    command: node,
    args: ["packages/pack/src/main.ts"],
    advice: "Fix that and run the same command again.",
  });
  return 0;
}

/** @type {Command} */
async function initramfs(args) {
  await installDependencies();
  return handOver(node, [join(root, "services/agent/src/initramfs/main.ts"), ...args], callerDir);
}

/** @type {Command} */
async function images(args) {
  await installDependencies();
  return handOver(node, [join(root, "packages/images/src/main.ts"), ...args], callerDir);
}

/** @type {Command} */
async function clusterctlFiles(args) {
  await installDependencies();
  return handOver(node, [join(root, "packages/images/src/clusterctl/main.ts"), ...args], callerDir);
}

/** @type {Command} */
async function runPnpm(args) {
  await (args.some((arg) => lockfileCommands.includes(arg)) ? installPnpm() : installDependencies());
  return handOver(pnpm, args, callerDir);
}

/**
 * Gives the terminal to the program that the user asked for, and returns its exit code.
 * @param {string} command
 * @param {string[]} args
 * @param {string} cwd
 * @param {NodeJS.ProcessEnv} [defaults] Variables to set, unless the user has.
 */
async function handOver(command, args, cwd, defaults) {
  return (await run(command, args, { cwd, env: { ...defaults, ...env, PWD: cwd } })).code;
}

/** @type {Map<string, Command>} */
export const commands = new Map([
  ["start", (args) => ingot(["demo", ...args])],
  ["ingot", ingot],
  ["test", test],
  ["test:sidero", testGroup("sidero")],
  ["test:racks", testGroup("racks")],
  ["test:console", testGroup("console")],
  ["test:lab", runner("lab")],
  ["test:install", testInstall],
  ["bench", runner("bench")],
  ["chaos", runner("chaos")],
  ["floods", runner("floods")],
  ["prepare", prepare],
  ["initramfs", initramfs],
  ["images", images],
  ["clusterctl-files", clusterctlFiles],
  ["pnpm", runPnpm],
]);
