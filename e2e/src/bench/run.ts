import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isIsolated, runIsolated } from "../measure/isolate.ts";
import { describeSizes, parseSizes } from "../measure/sizes.ts";
import type { Benchmark } from "./benchmark.ts";
import { describeHardware, formatReport, resultOf } from "./report.ts";

// Each folder here is a benchmark.
const names = (await readdir(import.meta.dirname, { withFileTypes: true }))
  .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
  .toSorted();

async function load(name: string): Promise<Benchmark> {
  return ((await import(join(import.meta.dirname, name, "main.ts"))) as { benchmark: Benchmark }).benchmark;
}

async function usage(of: string[]): Promise<string> {
  const lines = ["Usage: npm run bench -- NAME [--json] [--SIZE N]..."];
  for (const name of of) {
    const { summary, sizes } = await load(name);
    lines.push("", `${name}: ${summary}`, ...describeSizes(sizes));
  }
  return lines.join("\n");
}

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

const [name = "", ...args] = process.argv.slice(2);
if ([name, ...args].includes("--help")) {
  console.log(await usage(names.includes(name) ? [name] : names));
  process.exit(0);
}
if (!names.includes(name)) stop(`Name one benchmark first: ${names.join(", ")}. --help describes them.`);

const benchmark = await load(name);
const { sizes, on } = await Promise.try(() => parseSizes(args, benchmark.sizes, ["json"])).catch(
  async (error: unknown) => stop(`${(error as Error).message}\n${await usage([name])}`),
);

if (!isIsolated()) {
  if (benchmark.isolated && process.getuid?.() !== 0) stop(`${name} makes a network namespace. Run it as root.`);
  await benchmark.prepare?.().catch((error: unknown) => stop((error as Error).message));
  if (benchmark.isolated) process.exit(await runIsolated());
}

const results = (await benchmark.run(sizes)).map(resultOf);
const report = { benchmark: name, sizes, hardware: describeHardware(), results };
console.log(on.has("json") ? JSON.stringify(report, undefined, 2) : formatReport(report));
process.exitCode = results.some(({ met }) => met === false) ? 1 : 0;
