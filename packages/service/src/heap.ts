import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** Both halves together. V8 goes up to 128 MiB on a large host, and a service that is never quite idle stays there. */
const youngBytes = 32 * 2 ** 20;
/** V8 lets the old generation reach four times what is alive before it collects again. */
const oldGrowthPercent = 100;

const youngSize = (): number =>
  getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")?.space_size ?? 0;

/**
 * Keeps the heap near what is alive, however Node was started. V8 reads its maximum sizes only at its own start, but
 * its rates of growth each time that it grows, so those are what is set. Whoever gives Node a setting keeps it.
 */
export function restrainHeap(): void {
  const given = [...process.execArgv, process.env.NODE_OPTIONS].join(" ").replaceAll("_", "-");
  if (!given.includes("--heap-growing-percent")) setFlagsFromString(`--heap-growing-percent=${oldGrowthPercent}`);
  if (given.includes("semi-space")) return;

  let factor = 2;
  new PerformanceObserver(() => {
    // It shrinks in a lull, and must be able to grow again.
    const wanted = youngSize() > youngBytes / 2 ? 1 : 2;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${(factor = wanted)}`);
  }).observe({ type: "gc" });
}
