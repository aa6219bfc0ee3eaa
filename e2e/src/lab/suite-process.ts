import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { guardCgroups } from "./cluster/cgroups.ts";
import { type LabContext, variablesFor } from "./context.ts";
import { ISOLATE, withoutProxies } from "./isolation.ts";
import { type Counts, countResults } from "./results.ts";

const CHECKOUT = join(import.meta.dirname, "../../..");
export const SUITES_DIR = join(CHECKOUT, "e2e/lab");

const JEST = [
  ...["--experimental-vm-modules", "--disable-warning=ExperimentalWarning", "node_modules/jest/bin/jest.js"],
  ...["--config", join(SUITES_DIR, "jest.config.js"), "--runInBand", "--verbose", "--forceExit", "--json"],
];

/** Runs one suite under jest, in namespaces of its own. */
export async function runSuite(file: string, context: LabContext, signal: AbortSignal): Promise<Counts> {
  const report = join(context.dir, "results.json");
  const args = [...ISOLATE, process.execPath, ...JEST, `--outputFile=${report}`, "--runTestsByPath", file];
  await using _cgroups = guardCgroups(context);
  const child = spawn("setpriv", args, {
    cwd: CHECKOUT,
    env: { ...withoutProxies(process.env), ...variablesFor(context), TMPDIR: context.dir },
    stdio: ["ignore", "inherit", "inherit"],
  });
  const kill = (): void => void child.kill("SIGKILL");
  signal.addEventListener("abort", kill);
  const [status] = (await once(child, "exit")) as [number | null];
  signal.removeEventListener("abort", kill);
  return countResults(await readFile(report, "utf8").catch(() => undefined), status);
}
