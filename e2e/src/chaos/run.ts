import { readFile, rm } from "node:fs/promises";
import { describeSizes, parseSizes } from "../measure/sizes.ts";
import { breaks, isRule, patched } from "./breaks.ts";
import { runChaos } from "./chaos.ts";
import type { Rule } from "./judge.ts";
import { leastMachines } from "./plan.ts";

const sizes = {
  seed: { default: 1, least: 0, description: "The first seed" },
  seeds: { default: 1, description: "How many seeds to run, counting up from it" },
  machines: { default: 200, least: leastMachines, description: "Simulated machines" },
  seconds: { default: 30, description: "The time over which a seed's faults are spread" },
  patience: { default: 90, description: "Seconds without progress after which a run has not converged" },
};

const usage = [
  "Usage: npm run chaos -- [--SIZE N]... [--keep] [--break RULE]",
  ...describeSizes(sizes),
  "  --keep            Keep the logs of a run that passes too",
  "  --break RULE      Remove a guard from the services, and expect this verdict:",
  ...Object.entries(breaks).map(([rule, { guard }]) => `    ${rule.padEnd(20)}${guard}`),
].join("\n");

/** Has every service that starts from now on run its source, without the guard. */
async function removeGuard(rule: Rule): Promise<void> {
  for (const patch of breaks[rule].patches) {
    patched(await readFile(new URL(`../../../${patch.file}`, import.meta.url), "utf8"), patch);
  }
  process.env.INGOT_RUN_SOURCE = "1";
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --import=${import.meta.resolve("./break-hook.ts")}?${rule}`;
  console.log(`Without this guard: ${breaks[rule].guard}`);
}

async function prepare(
  args: string[],
): Promise<{ chosen: Record<keyof typeof sizes, number>; keep: boolean; rule?: Rule }> {
  const at = args.indexOf("--break");
  const { sizes: chosen, on } = parseSizes(at < 0 ? args : args.toSpliced(at, 2), sizes, ["keep"]);
  const keep = on.has("keep");
  if (at < 0) return { chosen, keep };
  const rule = args[at + 1] ?? "";
  if (!isRule(rule)) throw new Error(`--break takes one of ${Object.keys(breaks).join(", ")}.`);
  await removeGuard(rule);
  return { chosen, keep, rule };
}

const args = process.argv.slice(2);
if (args.includes("--help")) {
  console.log(usage);
  process.exit(0);
}
const { chosen, keep, rule } = await prepare(args).catch((error: unknown) => {
  console.error(`${(error as Error).message}\n${usage}`);
  process.exit(2);
});

const interrupt = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupt.abort());

const { failure, dir } = await runChaos({
  seeds: Array.from({ length: chosen.seeds }, (_, index) => chosen.seed + index),
  machines: chosen.machines,
  stormMs: chosen.seconds * 1000,
  patienceMs: chosen.patience * 1000,
  awaited: rule,
  say: console.log,
  interrupt: interrupt.signal,
});

const isAsExpected = rule ? failure?.rule === rule : !failure;
if (isAsExpected && !keep) await rm(dir, { recursive: true, force: true });
else console.log(`The journal and the logs are in ${dir}.`);
if (rule) console.log(isAsExpected ? `As expected, the judge found ${rule}.` : `The judge did NOT find ${rule}.`);
process.exit(isAsExpected ? 0 : 1);
