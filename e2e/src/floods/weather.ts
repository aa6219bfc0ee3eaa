import { setMaxListeners } from "node:events";
import { servers } from "@ingot/api";
import type { Machine } from "@ingot/simulator";
import { serviceNames } from "@ingot/stack/options";
import { figure, type Figure } from "../bench/benchmark.ts";
import { Site } from "../site/index.ts";
import { consoleSays } from "./console.ts";
import type { Flood, Sizes } from "./flood.ts";
import { Random } from "./random.ts";
import { watchVitals } from "./vitals.ts";

/** Offers that nobody comes for cause work and warnings, which a flood would otherwise meet only if it lasted minutes. */
const soonOverdue = { "offer-timeout": "2s" };

/** From power-on, through the agent, a wipe and a claim, to its installed system. Gives the seconds that it took. */
async function wholeLife(site: Site, machine: Machine): Promise<number> {
  const start = performance.now();
  machine.powerOn();
  await consoleSays(machine, "not accepted");
  await site.accept(machine);
  await site.reaches(machine, "Available");
  await site.runs(machine, await site.claimMachine(machine));
  return (performance.now() - start) / 1000;
}

/**
 * Starts a stack and lets these floods loose on it together. A real machine boots once all are at their height.
 * Rejects if a service crashes, the machine does not get there, or the time is up. Logs go in `dir`.
 */
export async function weather(floods: Record<string, Flood>, sizes: Sizes, dir?: string): Promise<Figure[]> {
  const all = Object.values(floods);
  const flagsOf = (name: (typeof serviceNames)[number]): object =>
    all.reduce(
      (flags, flood) => ({ ...flags, ...flood.set?.(sizes)?.[name] }),
      name === "boot-service" ? soonOverdue : {},
    );
  const fillsFleet = all.some(({ stopsDiscovery }) => stopsDiscovery);
  await using site = await Site.open({
    dir,
    durable: false,
    large: fillsFleet && sizes.machines > 1000,
    set: Object.fromEntries(serviceNames.map((name) => [name, { ...flagsOf(name) }])),
  });
  const machine = await site.rack(all.reduce((options, flood) => ({ ...options, ...flood.machine }), {}));
  if (fillsFleet) await site.kube.create(servers, { metadata: { name: machine.uuid }, spec: { accepted: false } });

  const vitals = await watchVitals(site.stack);
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const deadline = performance.now() + sizes.minutes * 60_000;
  const watch = setInterval(() => {
    Promise.try(() => vitals.check()).catch((error: unknown) => stop.abort(error));
    if (performance.now() > deadline) stop.abort(new Error(`It is not over after ${sizes.minutes} minutes.`));
  }, 200);

  const height = Promise.withResolvers<undefined>();
  stop.signal.addEventListener("abort", () => height.reject(stop.signal.reason));
  const boot = height.promise.then(() => wholeLife(site, machine));
  boot.catch((error: unknown) => stop.abort(error));
  let rising = all.length;
  const realBoot = async (): Promise<void> => {
    if (--rising === 0) height.resolve(undefined);
    await boot;
  };

  const figures = await Promise.all(
    Object.entries(floods).map(([name, flood]) =>
      flood
        .run({ site, sizes, random: new Random(`${sizes.seed} ${name}`), signal: stop.signal, realBoot })
        .catch((error: unknown) => (stop.abort(error), [])),
    ),
  );
  clearInterval(watch);
  // A crash is the cause of whatever else went wrong.
  vitals.check();
  stop.signal.throwIfAborted();
  const bounds = all.map(({ memoryMiB = {} }) => memoryMiB);
  return [
    ...figures.flat(),
    figure("a real machine's life meanwhile", await boot, undefined, "s"),
    // Each Server that is let in is announced.
    ...(await vitals.figures(bounds, fillsFleet ? 4 * sizes.machines : 0)),
  ];
}
