import { setTimeout as sleep } from "node:timers/promises";
import { unattendedServiceNames, type Stack } from "@ingot/stack";
import { seriesOf } from "../../measure/metrics.ts";
import { residentMiB, timed } from "../../measure/usage.ts";

type ServiceName = (typeof unattendedServiceNames)[number];

export type ByService = Record<ServiceName, number>;

/** As often as Prometheus is commonly told to. */
const SCRAPE_SECONDS = 15;

export const byService = (valueOf: (name: ServiceName) => number): ByService =>
  Object.fromEntries(unattendedServiceNames.map((name) => [name, valueOf(name)])) as ByService;

export const pidsOf = ({ services }: Stack): ByService => byService((name) => services[name].pid);

/** Throws unless every service is ready, and knows of the whole fleet from a cache that is current. */
async function inspect(stack: Stack, servers: number): Promise<void> {
  for (const name of unattendedServiceNames) {
    const ready = await fetch(`http://${stack.services[name].health}/readyz`);
    const why = await ready.text();
    if (!ready.ok) throw new Error(`${name} is no longer ready: ${why}`);
    const metrics = await seriesOf(stack.services[name]);
    const expected = {
      'ingot_cache_objects{cache="servers cache"}': servers,
      'ingot_cache_stale{cache="servers cache"}': 0,
      ...(name === "controller" && { 'ingot_servers{phase="Available"}': servers }),
    };
    for (const [series, value] of Object.entries(expected)) {
      const found = metrics.get(series);
      if (found !== value) throw new Error(`${name} says that ${series} is ${String(found)}, not ${value}.`);
    }
  }
}

/** Leaves the services alone for a time, but for probes and scrapes. Gives each one's share of a core and most memory. */
export async function watch(
  stack: Stack,
  servers: number,
  seconds: number,
): Promise<{ corePercent: ByService; mostMiB: ByService; seconds: number }> {
  const pids = pidsOf(stack);
  let mostMiB = byService(() => 0);
  const used = await timed(pids, async () => {
    const start = performance.now();
    for (let second = 0; second < seconds; second++) {
      if (second % SCRAPE_SECONDS === 0) await inspect(stack, servers);
      await sleep(Math.max(0, start + (second + 1) * 1000 - performance.now()));
      mostMiB = byService((name) => Math.max(mostMiB[name], residentMiB(pids[name])));
    }
  });
  const corePercent = byService((name) => (100 * used.cpuSeconds[name]) / used.seconds);
  return { corePercent, mostMiB, seconds: used.seconds };
}
