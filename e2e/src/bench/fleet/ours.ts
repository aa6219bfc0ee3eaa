import { setTimeout as sleep } from "node:timers/promises";
import { serverClaims, type KubeObject } from "@ingot/api";
import { secretData, secrets } from "@ingot/kube";
import { openHall, type Machine } from "@ingot/simulator";
import { startStack, type Stack } from "@ingot/stack";
import { seriesOf } from "../../measure/metrics.ts";
import { timed } from "../../measure/usage.ts";
import { auditedWrites, type Write } from "../../site/audit.ts";
import { progress } from "../benchmark.ts";
import { byWriters, writtenKinds, type StageName } from "./stages.ts";

export interface Stage {
  seconds: number;
  cpuSeconds: Record<string, number>;
  writes: Write[];
  /** One object of each kind, as the stage left it. */
  samples: Map<string, KubeObject>;
}

/** A machine that restarts before boot-service has heard of its install boots its installer again. No real one can. */
const SELF_TEST_MS = 2000;
const STALL_MS = 300_000;
const CONFIG = { name: "config", key: "value" };

/** Reads the controller's own count, since a watch of ours would add to the load. */
async function untilAll(stack: Stack, series: string, count: number): Promise<void> {
  let [seen, phases, movedAt, saidAt] = [0, "", performance.now(), performance.now()];
  while (seen < count) {
    await sleep(Math.min(count / 5 + 50, 1000));
    const metrics = await seriesOf(stack.services.controller);
    seen = metrics.get(series) ?? 0;
    // A large hall passes through the earlier phases together, so the last one can stay empty for a long time.
    const counts = [...metrics].filter(([name]) => /^ingot_(servers|claims)\{/.test(name)).join();
    const now = performance.now();
    if (counts !== phases) [phases, movedAt] = [counts, now];
    if (now - movedAt > STALL_MS) throw new Error(`${series} has stood at ${seen} of ${count} for five minutes.`);
    if (now - saidAt < 30_000) continue;
    saidAt = now;
    progress(`  ${series} ${seen} of ${count}`);
  }
}

async function untilEach(machines: readonly Machine[], state: Machine["state"]): Promise<void> {
  const deadline = performance.now() + STALL_MS;
  for (const machine of machines) {
    while (machine.state !== state) {
      if (performance.now() > deadline) throw new Error(`${machine.hostname} is ${machine.state}, not ${state}.`);
      await sleep(50);
    }
  }
}

async function claimAll({ kube }: Stack, count: number): Promise<void> {
  const data = secretData({ [CONFIG.key]: "cluster: hall\n" });
  await kube.create(secrets, { metadata: { namespace: "default", name: CONFIG.name }, data });
  const spec = { serverClassRef: { name: "any" }, configSecretRef: CONFIG };
  await byWriters(Array(count).keys(), (index) =>
    kube.create(serverClaims, { metadata: { namespace: "default", name: `claim-${index}` }, spec }),
  );
}

async function samplesOf({ kube }: Stack, writes: Write[]): Promise<Stage["samples"]> {
  const samples: Stage["samples"] = new Map();
  for (const [plural, kind] of writtenKinds) {
    const name = writes.findLast(({ resource }) => resource === plural)?.name;
    const sample = name && (await kube.get(kind, { name, namespace: kind.namespaced ? "default" : undefined }));
    if (sample) samples.set(plural, sample);
  }
  return samples;
}

/** Powers on a hall of blank machines under a new installation, and when they are all Available, claims them all. */
export async function runOurs(count: number): Promise<Record<StageName, Stage>> {
  await using stack = await startStack({
    audit: true,
    large: true,
    set: { "agent-api": { "auto-accept-servers": true } },
  });
  await using hall = await openHall({ count, network: stack.network, optionsOf: () => ({ postMs: SELF_TEST_MS }) });
  const { machines } = hall;

  let counted = (await auditedWrites(stack)).length;
  async function stage(work: () => Promise<void>): Promise<Stage> {
    const { seconds, cpuSeconds } = await timed({ ...stack.pids(), simulator: process.pid }, work);
    const writes = (await auditedWrites(stack)).slice(counted);
    counted += writes.length;
    return { seconds, cpuSeconds, writes, samples: await samplesOf(stack, writes) };
  }

  const Available = await stage(async () => {
    for (const machine of machines) machine.powerOn();
    await untilAll(stack, 'ingot_servers{phase="Available"}', count);
    await untilEach(machines, "off");
  });
  const Provisioned = await stage(async () => {
    await claimAll(stack, count);
    await untilAll(stack, 'ingot_claims{phase="Provisioned"}', count);
    await untilEach(machines, "running");
  });
  return { Available, Provisioned };
}
