import { unattendedServiceNames } from "@ingot/stack";
import { startBmcFarm } from "../../measure/bmc-farm.ts";
import { startKnownServers } from "../../measure/known-servers.ts";
import { writesOf } from "../../site/audit.ts";
import { type Benchmark, figure, type Figure, progress, repeats, type Target } from "../benchmark.ts";
import { costOfChange, peaksOf, settle, startInTurn, warmUp } from "./fleet.ts";
import { byService, type ByService, watch } from "./watch.ts";

/** power-service's default. */
const POLL_SECONDS = 300;
const EMPTY_SECONDS = 20;

const ofEach = (what: string, unit: string, values: ByService, target?: Target): Figure[] =>
  unattendedServiceNames.map((name) => figure(`${what}: ${name}`, values[name], target, unit));

async function withNoServers(seconds: number): Promise<Figure[]> {
  progress("Watching the services with no servers");
  await using known = await startKnownServers(0);
  const { mostMiB } = await watch(known.stack, 0, Math.min(seconds, EMPTY_SECONDS));
  return ofEach("memory with no servers", "MiB", mostMiB, { under: 120 });
}

async function withServers({ servers, seconds, changes }: Record<Sizes, number>): Promise<Figure[]> {
  progress(`Starting the services on ${servers} Servers`);
  await using known = await startKnownServers(servers, { audit: true, large: true, services: ["controller"] });
  const { stack } = known;
  await using farm = await startBmcFarm(known.servers.map(({ bmc }) => ({ ...bmc, password: bmc.pass })));
  const converting = await warmUp(stack);
  const start = await startInTurn(stack);
  await settle(stack, servers);
  const peaks = peaksOf(stack);

  progress(`Watching them for twice ${seconds} s`);
  const before = { writes: (await writesOf(stack)).length, bmcs: await farm.counts() };
  // The first poll of a BMC also reads its Secret, which later ones do once in an hour or two.
  const first = await watch(stack, servers, seconds);
  const idle = await watch(stack, servers, seconds);
  const bmcs = await farm.counts();
  const writes = (await writesOf(stack)).slice(before.writes);
  for (const write of writes.slice(0, 10)) progress(`Written while idle: ${write}`);
  const due = (servers * (first.seconds + idle.seconds)) / POLL_SECONDS;
  const mostMiB = byService((name) => Math.max(first.mostMiB[name], idle.mostMiB[name]));

  const changed = known.servers.slice(0, changes);
  progress(`Changing ${changed.length} Servers`);
  return [
    figure("writes but Leases", writes.length, { atMost: 0 }),
    // The first polls fall at random, so a short run sees a few more or fewer than are due.
    figure("power reads", (100 * (bmcs.reads - before.bmcs.reads)) / due, { atLeast: 90 }, "% of those due"),
    figure("BMC changes and refused logins", bmcs.changes + bmcs.refusedLogins, { atMost: 0 }),
    ...ofEach("CPU", "% of a core", idle.corePercent, { under: 5 }),
    ...ofEach("CPU just after the start", "% of a core", first.corePercent),
    ...ofEach("memory", "MiB", mostMiB, { under: 400 }),
    ...ofEach("peak while starting", "MiB", peaks),
    figure("peak while the API server starts: controller", converting, { under: 400 }, "MiB"),
    ...ofEach("time to ready", "s", start.seconds),
    ...ofEach("CPU to ready", "s", start.cpuSeconds),
    ...ofEach("CPU for a changed Server", "ms", await costOfChange(stack, changed)),
  ];
}

/** A figure with no unit counts faults, and a median would hide a round that had some. */
function samplesOf({ unit }: Figure, rounds: Figure[]): number[] {
  const samples = rounds.flatMap((round) => round.samples);
  return unit ? samples : [samples.reduce((sum, each) => sum + each)];
}

type Sizes = "servers" | "seconds" | "changes";

export const benchmark: Benchmark<Sizes> = {
  summary: "What the services write and use while every server is Available, and with no servers",
  sizes: {
    servers: { default: 10_000, description: "Available Servers, each with a simulated BMC" },
    seconds: { default: 300, description: "How long they are watched after their start, and again" },
    changes: { default: 1000, description: "Servers that are changed afterwards, to find what a change costs" },
    repeats: repeats(1),
  },
  async run(sizes) {
    const figures: Figure[] = [];
    for (let round = 0; round < sizes.repeats; round++) {
      figures.push(...(await withNoServers(sizes.seconds)), ...(await withServers(sizes)));
    }
    return Map.groupBy(figures, ({ name }) => name)
      .values()
      .flatMap((rounds) => rounds.slice(0, 1).map((first) => ({ ...first, samples: samplesOf(first, rounds) })))
      .toArray();
  },
};
