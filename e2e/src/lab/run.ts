import { once } from "node:events";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findClusterApiManifests, findClusterApiPrograms } from "@ingot/local-cluster";
import { prepare } from "./prepare.ts";
import { runSuite, SUITES_DIR } from "./suite-process.ts";
import { pathsChangedSince, suitesTouchedBy } from "./touched.ts";

const SUFFIX = ".test.ts";
/** The suites that call `startCluster`, which needs much that the others do not. */
const CLUSTER_SUITES = ["chart", "hosted/pods", "cluster"];
/** These boot Debian, which keeps one core busy for minutes, so they begin early. The longest comes first. */
const DEBIAN_SUITES = ["hosted/pods", "cluster", "image", "join"];

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

// A suite is a file, or a folder of parts that each need a network of their own.
const suites = (await readdir(SUITES_DIR, { recursive: true }))
  .flatMap((file) => (file.endsWith(SUFFIX) ? [file.slice(0, -SUFFIX.length)] : []))
  .toSorted();
const named = (name: string): string[] => suites.filter((each) => each === name || each.startsWith(`${name}/`));
const usage = `Usage: npm run test:lab [-- NAME... | -- --since REVISION]\nSuites: ${suites.join(", ")}`;

function touchedSince(revision: string): string[] {
  const paths = pathsChangedSince(revision) ?? stop(`Git knows no revision ${JSON.stringify(revision)}.\n${usage}`);
  return suitesTouchedBy(paths, suites);
}

const args = process.argv.slice(2);
const names = args[0] === "--since" && args.length <= 2 ? touchedSince(args[1] ?? "") : args;
if (names.includes("--help")) {
  console.log(usage);
  process.exit(0);
}
const unknown = names.find((name) => named(name).length === 0);
if (unknown !== undefined) stop(`There is no lab suite ${JSON.stringify(unknown)}.\n${usage}`);
if (process.getuid?.() !== 0) stop("The lab makes network namespaces and installs packages. Run it as root.");

// The programs of cluster-api take minutes to build, so it goes last, and they are built while the others run.
const isLast = (name: string): number => Number(name === "cluster-api");
const chosen = (names.length > 0 ? names.flatMap(named) : suites).toSorted((a, b) => isLast(a) - isLast(b));
const withCluster = chosen.some((name) => CLUSTER_SUITES.includes(name));
const withImages = chosen.includes("images");
const withSushy = chosen.includes("redfish");
const withNode = chosen.includes("join");
const withFlannel = chosen.includes("cluster");
const withTenants = withFlannel || chosen.includes("hosted/pods");
const withSql = chosen.some((name) => name.startsWith("hosted/"));
const withDebianImage = chosen.some((name) => DEBIAN_SUITES.includes(name));
const needs = { withCluster, withImages, withSushy, withDebianImage, withNode, withTenants, withSql, withFlannel };
const agentDir = await prepare(needs).catch((error: unknown) => stop((error as Error).message));
const clusterApiFault = chosen.some(isLast)
  ? Promise.all([findClusterApiPrograms(), findClusterApiManifests()]).then(
      () => undefined,
      (error: unknown) => (error as Error).message,
    )
  : undefined;

const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupted.abort());

const interruption = once(interrupted.signal, "abort").then(() => undefined);

const total = { passed: 0, failed: 0 };
async function runInTurn(lane: Iterable<string>): Promise<void> {
  for (const name of lane) {
    const fault = isLast(name) && !interrupted.signal.aborted && (await Promise.race([clusterApiFault, interruption]));
    if (fault) stop(fault);
    if (interrupted.signal.aborted) break;
    const dir = await mkdtemp(join(tmpdir(), `ingot-lab-${name.replace("/", "-")}-`));
    console.log(`Running the suite ${name}. Logs and consoles are in ${dir}`);
    const { passed, failed } = await runSuite(join(SUITES_DIR, name + SUFFIX), { dir, agentDir }, interrupted.signal);
    total.passed += passed;
    total.failed += failed;
    if (failed === 0) await rm(dir, { recursive: true });
    else console.log(`The suite ${name} did not pass. Its logs, consoles and disks are kept in ${dir}`);
  }
}

await runInTurn(chosen.filter((name) => name === "chart"));
const others = chosen.filter((name) => name !== "chart" && !DEBIAN_SUITES.includes(name));
const queue = [...DEBIAN_SUITES.filter((name) => chosen.includes(name)), ...others].values();
await Promise.all([runInTurn(queue), runInTurn(queue)]);

console.log(`${total.passed} passed, ${total.failed} failed`);
// A build that is still under way would keep an interrupted run alive.
if (interrupted.signal.aborted) process.exit(1);
process.exitCode = total.failed > 0 ? 1 : 0;
