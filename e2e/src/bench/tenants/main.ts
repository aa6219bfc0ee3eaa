import { tempDir } from "@ingot/local-cluster";
import { guardCgroups } from "../../lab/cluster/cgroups.ts";
import { enterLab } from "../../lab/context.ts";
import { labAgentDir, prepare } from "../../lab/prepare.ts";
import { type Benchmark, type Figure, progress, repeats } from "../benchmark.ts";
import { type Run, runBare, runOurs } from "./many.ts";
import { timesToReady } from "./one.ts";

async function realTenant(times: number): Promise<Figure> {
  await using dir = tempDir();
  const context = { dir: dir.path, agentDir: labAgentDir() };
  enterLab(context);
  await using _cgroups = guardCgroups(context);
  return { name: "one real tenant to Ready", unit: "s", samples: await timesToReady(times), target: { atMost: 20 } };
}

async function run({
  tenants,
  real,
  repeats: times,
}: Record<"tenants" | "real" | "repeats", number>): Promise<Figure[]> {
  const [ours, bare]: [Run[], number[]] = [[], []];
  for (let round = 1; round <= times; round++) {
    progress(`Round ${round} of ${times}`);
    const result = await runOurs(tenants);
    ours.push(result);
    bare.push(await runBare(result));
  }
  const of = (name: string, unit: string, pick: (each: Run) => number): Figure => ({
    name,
    unit,
    samples: ours.map(pick),
  });
  return [
    {
      ...of("to their Deployments (no pod is started)", "s", ({ seconds }) => seconds),
      ...{ peer: { name: "the same bare writes", samples: bare }, target: { atMost: 2 } },
    },
    { ...of("control-plane-service's peak memory", "MiB", ({ peakMiB }) => peakMiB), target: { under: 250 } },
    of("writes for each tenant", "", ({ writes }) => writes.length / tenants),
    of("CPU of control-plane-service", "s", ({ cpuSeconds }) => cpuSeconds.service),
    of("CPU of the API server", "s", ({ cpuSeconds }) => cpuSeconds.apiServer),
    ...(real > 0 ? [await realTenant(real)] : []),
  ];
}

export const benchmark: Benchmark<"tenants" | "real"> = {
  summary: "Hosted control planes to their Deployments, beside the same bare writes, and one on real pods to Ready",
  sizes: {
    tenants: { default: 100, description: "Tenants on one etcd" },
    real: { default: 3, least: 0, description: "Tenants that are really run, one after another" },
    repeats: repeats(3),
  },
  isolated: true,
  prepare: () => prepare({ withCluster: true, withTenants: true }),
  run,
};
