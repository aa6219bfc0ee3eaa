import { randomUUID } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import {
  type Attempt,
  AttemptSchema,
  type Inventory,
  type Plan,
  SkipReason,
  type Wipe,
  WipeMethod,
} from "@ingot/proto";
import type { Agent } from "./agent.ts";
import { createBmcLogin, storeBmcLogin } from "./bmc-login.ts";
import { type EndedDisk, followPlan } from "./disks/follow-plan.ts";
import { selectDisks, skipReasonOf } from "./disks/scope.ts";
import { withHeartbeats } from "./heartbeats.ts";
import type { HostDisk } from "./host.ts";
import { takeInventory } from "./inventory.ts";
import { cut } from "./text.ts";

const MAX_AGE_MS = 2 ** 32 - 1;

const METHOD_NAMES: Partial<Record<WipeMethod, string>> = {
  [WipeMethod.QUICK]: "quick",
  [WipeMethod.FULL]: "zero",
  [WipeMethod.SECURE]: "secure",
};

type Steps = Pick<Plan, "method" | "wipe">;

interface Run {
  attempt: Attempt;
  plan: Steps;
  progress: Map<HostDisk, { deviceName: string; doneBytes: bigint; totalBytes: bigint }>;
  /** Aborts when the order is replaced, or agent-api says to stop writing. */
  signal: AbortSignal;
}

function objectionTo({ method, wipe }: Steps, { onlyIfBlank }: Wipe, { disks }: Inventory): string | undefined {
  if (!METHOD_NAMES[method]) return "the order names a method that this agent does not know";
  const occupied = onlyIfBlank && disks.find(({ deviceName, content }) => content !== "" && wipe.includes(deviceName));
  return occupied ? `nobody asked for it, and ${occupied.deviceName} is not blank (${occupied.content})` : undefined;
}

/** One attempt at a Wipe order. Rejects if it was cut short, and so has not been reported. */
export async function carryOutWipe(agent: Agent, order: Wipe, stands: AbortSignal): Promise<"reported" | "declined"> {
  const { session, log } = agent;
  const { inventory, disks } = await takeInventory(agent, stands);
  await session.call((client, options) => client.refreshInventory({ inventory }, options), stands);
  const declines = (plan: Steps): boolean => {
    const objection = objectionTo(plan, order, inventory);
    if (objection) log(`Not wiping: ${objection}`);
    return objection !== undefined;
  };

  // An agent-api that makes no plans means every disk.
  const implied = order.planned
    ? undefined
    : { method: order.method, wipe: inventory.disks.map(({ deviceName }) => deviceName) };
  if (implied && declines(implied)) return "declined";

  const attempt = create(AttemptSchema, { orderId: order.orderId, runId: randomUUID() });
  const request = { attempt, followsPlan: true, disks: inventory.disks };
  const leave = await session.call((client, options) => client.beginWipe(request, options), stands);
  const plan = leave.plan ?? implied;
  if (!plan) throw new Error("an older replica of agent-api gave leave without saying which disks to keep");
  if (declines(plan)) return "declined";
  log(`Starting a ${METHOD_NAMES[plan.method] ?? ""} wipe`);

  const run: Omit<Run, "signal"> = { attempt, plan, progress: new Map() };
  const results = await withHeartbeats(
    { intervalMs: leave.heartbeatIntervalMs, beat: (signal) => beat(agent, { ...run, signal }, 1), stands },
    (signal) => work(agent, { ...run, signal }, disks, leave.setUpBmc),
  );

  const aged = ({ endedAt, ...result }: EndedDisk): Omit<EndedDisk, "endedAt"> & { ageMs: number } => ({
    ...result,
    ageMs: Math.min(Math.round(performance.now() - endedAt), MAX_AGE_MS),
  });
  const { clean } = await session.call(
    (client, options) => client.reportWipe({ attempt, disks: results.map(aged) }, options),
    stands,
  );
  log(clean ? "The machine is clean" : "The machine is not clean");
  return "reported";
}

async function work(agent: Agent, run: Run, disks: HostDisk[], setUpBmc: boolean): Promise<EndedDisk[]> {
  const { attempt, plan, progress, signal } = run;
  const login = setUpBmc ? await createBmcLogin(agent, signal) : undefined;
  const unstored = login && !(await storeBmcLogin(agent, attempt, login, signal));

  const results = await followPlan(disks, plan, {
    timeoutMs: agent.timing.diskMs,
    signal,
    log: agent.log,
    onProgress: (disk, done, total) =>
      progress.set(disk, { deviceName: cut(disk.deviceName), doneBytes: BigInt(done), totalBytes: BigInt(total) }),
  });
  signal.throwIfAborted();
  await requireNoNewDisk(agent, disks);

  if (unstored) {
    // The BMC has a password that only this agent knows. If an outage was the trouble, outlast it and try again.
    await beat(agent, run, Infinity);
    await storeBmcLogin(agent, attempt, login, signal);
  }
  return results;
}

/** A slow controller can bring up a disk after the inventory was taken. Reporting now would call it clean. */
async function requireNoNewDisk({ host }: Agent, wiped: HostDisk[]): Promise<void> {
  const inScope = (disks: HostDisk[]): string[] =>
    disks
      .filter((disk) => skipReasonOf(disk) === SkipReason.UNSPECIFIED)
      .map(({ deviceName, serial, sizeBytes }) => `${deviceName} (serial "${serial}", ${sizeBytes} bytes)`);
  const known = inScope(wiped);
  const added = inScope(selectDisks(await host.disks())).find((disk) => !known.includes(disk));
  if (added) throw new Error(`${added} appeared during the wipe, which will start again`);
}

async function beat({ session }: Agent, { attempt, progress, signal }: Run, tries: number): Promise<void> {
  await session.call(
    (client, options) => client.heartbeat({ attempt, disks: [...progress.values()] }, options),
    signal,
    tries,
  );
}
