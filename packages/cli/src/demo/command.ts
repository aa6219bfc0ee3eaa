import { readdir, rm } from "node:fs/promises";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { type Stack, type StackOptions, startStack } from "@ingot/stack";
import { defaultDemoDir, removeStackFile, stackFileIn, writeStackFile } from "../stack-file.ts";
import { printable } from "../terminal.ts";
import { attend } from "./attend.ts";
import { Display } from "./display.ts";
import { nextSteps } from "./next-steps.ts";
import { Operator } from "./operator.ts";
import type { Goal } from "./plan.ts";
import { type DemoMachine, openRack } from "./rack.ts";
import { supervise } from "./supervise.ts";
import { type Stuck, tour, type TourResult } from "./tour.ts";

export interface DemoOptions {
  machines: number;
  dir?: string;
  exit?: boolean;
  set?: StackOptions["set"];
  /** In milliseconds. */
  timeout: number;
}

const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

async function empty(dir: string): Promise<void> {
  for (const entry of await readdir(dir)) await rm(join(dir, entry), { recursive: true, force: true });
}

function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((done) => (signal.aborted ? done() : signal.addEventListener("abort", () => done())));
}

function reportStuck(stuck: readonly Stuck[], stack: Stack): void {
  if (stuck.length === 0) return;
  const lines = stuck.map(({ report }) => `  ${printable(report)}`);
  const count = stuck.length === 1 ? "1 machine is" : `${stuck.length} machines are`;
  console.error([`${count} stuck:`, ...lines, `The services' logs are in ${join(stack.dir, "logs")}.`].join("\n"));
}

/** Resolves with the exit code, once everything that it started has stopped. */
async function perform(options: DemoOptions, display: Display, signal: AbortSignal): Promise<number> {
  await using parts = new AsyncDisposableStack();
  const stack = parts.use(
    await startStack({
      dir: resolve(options.dir ?? defaultDemoDir()),
      set: options.set,
      signal,
      prepareDir: options.dir === undefined ? empty : removeStackFile,
      onProgress: (step) => display.say(`${step}...`),
    }),
  );
  parts.defer(() => removeStackFile(stack.dir));
  await writeStackFile(stack);
  parts.use(supervise(stack, (text) => display.say(text)));
  display.say(`Ingot is running. Its addresses are in ${stackFileIn(stack.dir)}`);

  const operator = new Operator(stack.kube);
  if (options.machines > 0) await Promise.race([operator.start(), untilAborted(signal)]);
  const { machines } = parts.use(await openRack(stack, options.machines, signal));

  async function lead(group: readonly DemoMachine[], goal: Goal): Promise<TourResult> {
    const result = await tour(operator, group, { goal, timeoutMs: options.timeout, signal });
    display.closeTable();
    if (group.length > 0) display.say(`${result.done.length} of ${machines.length} machines are ${goal}.`);
    return result;
  }

  if (machines.length > 0) display.say("Booting, accepting and claiming the simulated machines...\n");
  display.openTable();
  parts.use(attend(operator, machines, display));
  const provisioning = await lead(machines, "Provisioned");

  if (options.exit) {
    // One that is stuck already is left as it is, to be looked at in a later run.
    const rest = machines.filter((machine) => !provisioning.stuck.some((stuck) => stuck.machine === machine));
    if (rest.length > 0) display.say("\nReleasing them...\n");
    display.openTable();
    const stuck = [...provisioning.stuck, ...(rest.length > 0 ? (await lead(rest, "Available")).stuck : [])];
    reportStuck(stuck, stack);
    return stuck.length > 0 ? 1 : 0;
  }

  reportStuck(provisioning.stuck, stack);
  const [machine] = [...provisioning.done, ...machines];
  const server = machine && operator.standingOf(machine).server?.metadata.name;
  display.say(nextSteps(stack, machine && server ? { server, claim: machine.name } : undefined));
  await untilAborted(signal);
  return 0;
}

export async function runDemo(options: DemoOptions): Promise<number> {
  const display = new Display(process.stdout);
  const halt = new AbortController();
  let code = 0;
  // The handlers stay for repeats: Ctrl-C comes once from the terminal and once more from npm.
  for (const name of stopSignals) {
    process.on(name, () => {
      if (halt.signal.aborted) return;
      // With --exit, 0 promises that every machine came back.
      code = options.exit ? 128 + constants.signals[name] : 0;
      display.stop();
      display.say("\nStopping...");
      halt.abort();
    });
  }
  try {
    return await perform(options, display, halt.signal);
  } catch (error) {
    if (halt.signal.aborted) return code;
    throw error;
  } finally {
    display.stop();
  }
}
