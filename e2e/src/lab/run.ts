import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findClusterApiPrograms } from "@ingot/local-cluster";
import { prepare } from "./prepare.ts";
import { runSuite, SUITES_DIR } from "./suite-process.ts";

const SUFFIX = ".test.ts";
/** The suites that call `startCluster`, which needs much that the others do not. */
const CLUSTER_SUITES = ["chart"];

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

const suites = (await readdir(SUITES_DIR)).flatMap((file) =>
  file.endsWith(SUFFIX) ? [file.slice(0, -SUFFIX.length)] : [],
);
const usage = `Usage: npm run test:lab [-- NAME...]\nSuites: ${suites.join(", ")}`;
const names = process.argv.slice(2);
if (names.includes("--help")) {
  console.log(usage);
  process.exit(0);
}
const unknown = names.find((name) => !suites.includes(name));
if (unknown !== undefined) stop(`There is no lab suite ${JSON.stringify(unknown)}.\n${usage}`);
if (process.getuid?.() !== 0) stop("The lab makes network namespaces and installs packages. Run it as root.");

const chosen = names.length > 0 ? names : suites;
const withCluster = chosen.some((name) => CLUSTER_SUITES.includes(name));
const withImages = chosen.includes("images");
const agentDir = await prepare({ withCluster, withImages }).catch((error: unknown) => stop((error as Error).message));
if (chosen.includes("cluster-api"))
  await findClusterApiPrograms().catch((error: unknown) => stop((error as Error).message));

const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupted.abort());

const total = { passed: 0, failed: 0 };
for (const name of chosen) {
  if (interrupted.signal.aborted) break;
  const dir = await mkdtemp(join(tmpdir(), `ingot-lab-${name}-`));
  console.log(`Running the suite ${name}. Logs and consoles are in ${dir}`);
  const { passed, failed } = await runSuite(join(SUITES_DIR, name + SUFFIX), { dir, agentDir }, interrupted.signal);
  total.passed += passed;
  total.failed += failed;
  if (failed === 0) await rm(dir, { recursive: true });
  else console.log(`The suite ${name} did not pass. Its logs, consoles and disks are kept in ${dir}`);
}

console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 || interrupted.signal.aborted ? 1 : 0;
