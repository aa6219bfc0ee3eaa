import { readdir, rm } from "node:fs/promises";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { serviceNames, type Stack, type StackOptions, startStack } from "@ingot/stack";
import { defaultDemoDir, removeStackFile, stackFileIn, writeStackFile } from "../stack-file.ts";
import { printable } from "../terminal.ts";
import { attend } from "./attend.ts";
import { Display, type View } from "./display.ts";
import { consoleLine, nextSteps } from "./next-steps.ts";
import { Operator } from "./operator.ts";
import type { Goal } from "./plan.ts";
import { type DemoMachine, openRack } from "./rack.ts";
import { checkRoom } from "./room.ts";
import { counted, mostInTable } from "./sizes.ts";
import { stuckLines } from "./stuck.ts";
import { Summary } from "./summary.ts";
import { supervise } from "./supervise.ts";
import { tour, type TourResult } from "./tour.ts";

export interface DemoOptions {
  machines: number;
  dir?: string;
  exit?: boolean;
  manual?: boolean;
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

function reportStuck(results: readonly TourResult[], stack: Stack): "stuck" | "fine" {
  const stuck = results.flatMap((result) => result.stuck);
  if (stuck.length === 0) return "fine";
  const lines = stuckLines(stuck).map(printable);
  const behind = results.flatMap((result) => result.notStarted).length;
  if (behind > 0) lines.push(`${counted(behind)} more were waiting for their turn behind these.`);
  console.error([...lines, `The services' logs are in ${join(stack.dir, "logs")}.`].join("\n"));
  return "stuck";
}

/** Resolves with the exit code, once everything that it started has stopped. */
async function perform(options: DemoOptions, display: View, signal: AbortSignal): Promise<number> {
  const dir = resolve(options.dir ?? defaultDemoDir());
  const large = options.machines > mostInTable;
  checkRoom(options.machines, dir);
  await using parts = new AsyncDisposableStack();
  const stack = parts.use(
    await startStack({
      dir,
      durable: options.dir !== undefined,
      large,
      services: serviceNames,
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
  display.say(consoleLine(stack));

  const operator = new Operator(stack.kube);
  if (options.machines > 0) await Promise.race([operator.start(), untilAborted(signal)]);
  if (large) display.say(`Racking ${counted(options.machines)} machines...`);
  const { machines, hall } = await openRack(stack, options.machines, signal);
  parts.use(hall);
  const atOnce = hall.bootingAtOnce;

  async function lead(group: readonly DemoMachine[], goal: Goal): Promise<TourResult> {
    const result = await tour(operator, group, {
      goal,
      atOnce,
      timeoutMs: options.timeout,
      signal,
      waitingToBoot: () => hall.waiting,
      onProgress: (progress) => display.progress?.(progress),
    });
    display.close();
    if (group.length > 0) display.say(`${result.done.length} of ${machines.length} machines are ${goal}.`);
    return result;
  }

  const pace = machines.length > atOnce ? `, ${atOnce} at a time` : "";
  const doing = options.manual ? "Booting" : "Booting, accepting and claiming";
  if (machines.length > 0) display.say(`${doing} the simulated machines${pace}...\n`);
  display.open();
  parts.use(attend(operator, machines, display));
  const provisioning = await lead(machines, options.manual ? "Discovered" : "Provisioned");

  if (options.exit) {
    // One that is stuck already is left as it is, to be looked at in a later run.
    const left = new Set([...provisioning.stuck.map(({ machine }) => machine), ...provisioning.notStarted]);
    const rest = machines.filter((machine) => !left.has(machine));
    if (rest.length > 0) display.say("\nReleasing them...\n");
    display.open();
    const results = rest.length > 0 ? [provisioning, await lead(rest, "Available")] : [provisioning];
    display.stop();
    return reportStuck(results, stack) === "stuck" ? 1 : 0;
  }

  reportStuck([provisioning], stack);
  const [machine] = [...provisioning.done, ...machines];
  const server = machine && operator.standingOf(machine).server?.metadata.name;
  const claim = options.manual ? undefined : machine?.name;
  display.say(nextSteps(stack, machine && server ? { server, claim } : undefined));
  await untilAborted(signal);
  return 0;
}

export async function runDemo(options: DemoOptions): Promise<number> {
  const display = options.machines > mostInTable ? new Summary(process.stdout) : new Display(process.stdout);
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
