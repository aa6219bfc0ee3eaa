import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  type Attempt,
  AttemptSchema,
  type DiskResult,
  DiskResultSchema,
  SkipReason,
  type Wipe,
  WipeMethod,
} from "@ingot/proto";
import type { Agent } from "./agent.ts";
import { createBmcLogin, storeBmcLogin } from "./bmc-login.ts";
import { selectDisks, skipReasonOf } from "./disks/scope.ts";
import { wipeDisk } from "./disks/wipe.ts";
import type { HostDisk } from "./host.ts";
import { takeInventory } from "./inventory.ts";
import { cut, LIMITS, messageOf } from "./text.ts";

const DEFAULT_HEARTBEAT_MS = 10_000;
const MAX_HEARTBEAT_MS = 3_600_000;

interface Run {
  attempt: Attempt;
  method: WipeMethod;
  progress: Map<HostDisk, { deviceName: string; doneBytes: bigint; totalBytes: bigint }>;
  /** Aborts when the order is replaced, or agent-api says to stop writing. */
  signal: AbortSignal;
}

/** One attempt at a Wipe order. Rejects if it was cut short, and so has not been reported. */
export async function carryOutWipe(agent: Agent, order: Wipe, stands: AbortSignal): Promise<"reported" | "declined"> {
  const { session, log } = agent;
  const { method } = order;
  if (method !== WipeMethod.QUICK && method !== WipeMethod.FULL) {
    log("Not wiping: the order names a method that this agent does not know");
    return "declined";
  }

  const { inventory, disks } = await takeInventory(agent, stands);
  await session.call((client, options) => client.refreshInventory({ inventory }, options), stands);
  const occupied = inventory.disks.find(({ content }) => content !== "");
  if (order.onlyIfBlank && occupied) {
    log(`Not wiping: nobody asked for it, and ${occupied.deviceName} is not blank (${occupied.content})`);
    return "declined";
  }

  const attempt = create(AttemptSchema, { orderId: order.orderId, runId: randomUUID() });
  const leave = await session.call((client, options) => client.beginWipe({ attempt }, options), stands);
  log(`Starting a ${method === WipeMethod.FULL ? "full" : "quick"} wipe`);

  const ended = new AbortController();
  const run: Run = { attempt, method, progress: new Map(), signal: AbortSignal.any([stands, ended.signal]) };
  const intervalMs = Math.min(leave.heartbeatIntervalMs || DEFAULT_HEARTBEAT_MS, MAX_HEARTBEAT_MS);
  const heartbeats = keepBeating(agent, run, intervalMs).catch((error: unknown) => ended.abort(error));
  let results: DiskResult[];
  try {
    results = await work(agent, run, disks, leave.setUpBmc);
  } finally {
    ended.abort();
    await heartbeats;
  }

  const { clean } = await session.call(
    (client, options) => client.reportWipe({ attempt, disks: results }, options),
    stands,
  );
  log(clean ? "The machine is clean" : "The machine is not clean");
  return "reported";
}

async function work(agent: Agent, run: Run, disks: HostDisk[], setUpBmc: boolean): Promise<DiskResult[]> {
  const { attempt, signal } = run;
  const login = setUpBmc ? await createBmcLogin(agent, signal) : undefined;
  const unstored = login && !(await storeBmcLogin(agent, attempt, login, signal));

  const results = await Promise.all(disks.map((disk) => resultFor(agent, run, disk)));
  signal.throwIfAborted();
  await requireNoNewDisk(agent, disks);

  if (unstored) {
    // The BMC has a password that only this agent knows. If an outage was the trouble, outlast it and try again.
    await beat(agent, run, Infinity);
    await storeBmcLogin(agent, attempt, login, signal);
  }
  return results;
}

/** Never rejects, so that one bad disk leaves the others to finish. */
async function resultFor({ timing, log }: Agent, run: Run, disk: HostDisk): Promise<DiskResult> {
  const { method, signal } = run;
  const deviceName = cut(disk.deviceName);
  const result = create(DiskResultSchema, { deviceName, serial: cut(disk.serial) });
  const skipReason = skipReasonOf(disk);
  if (skipReason !== SkipReason.UNSPECIFIED) return { ...result, outcome: { case: "skipped", value: skipReason } };

  try {
    const verified = await wipeDisk(disk, {
      method: method === WipeMethod.FULL ? "full" : "quick",
      timeoutMs: timing.diskMs,
      signal,
      onProgress: (done, total) =>
        run.progress.set(disk, { deviceName, doneBytes: BigInt(done), totalBytes: BigInt(total) }),
    });
    log(`Wiped ${deviceName} and read back ${verified} bytes`);
    const value = { method, verifiedBytes: BigInt(verified) };
    return create(DiskResultSchema, { deviceName, serial: result.serial, outcome: { case: "wiped", value } });
  } catch (error) {
    const value = cut(messageOf(error), LIMITS.failure);
    if (!signal.aborted) log(`Could not wipe ${deviceName}: ${value}`);
    return { ...result, outcome: { case: "failed", value } };
  }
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

/** Rejects when the run ends, or agent-api says to stop writing. An outage does neither. */
async function keepBeating(agent: Agent, run: Run, intervalMs: number): Promise<never> {
  for (;;) {
    await sleep(intervalMs, undefined, { signal: run.signal });
    await beat(agent, run, 1).catch((error: unknown) => {
      if (ConnectError.from(error).code === Code.FailedPrecondition) throw error;
    });
  }
}

async function beat({ session }: Agent, { attempt, progress, signal }: Run, tries: number): Promise<void> {
  await session.call(
    (client, options) => client.heartbeat({ attempt, disks: [...progress.values()] }, options),
    signal,
    tries,
  );
}
