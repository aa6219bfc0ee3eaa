import { readFile } from "node:fs/promises";
import { isRunning } from "@ingot/local-cluster";
import type { ProcessName, Stack } from "@ingot/stack";
import { unattendedServiceNames } from "@ingot/stack/options";
import { figure, type Figure } from "../bench/benchmark.ts";
import { seriesOf } from "../measure/metrics.ts";
import { peakMiB, resetPeak } from "../measure/usage.ts";

const watched = [...unattendedServiceNames, "nats-server"] as const;
const usualMiB = 300;
/** A ceiling alone would let a small leak pass. Over half a million datagrams, this is 67 bytes each. */
const maxLateGrowthMiB = 32;
/** In all services together. Labels that a stranger chose would give thousands. */
const maxNewSeries = 600;
const maxLogLines = 1000;

interface Vitals {
  /** Throws if a process has ended. Call it at even intervals. */
  check(): void;
  /** `loggedAnyway` is the number of log lines that the flood may cause for good reason. */
  figures(boundsMiB: Partial<Record<ProcessName, number>>[], loggedAnyway: number): Promise<Figure[]>;
}

/** Watches everything that a stranger's input could grow: memory, metrics and logs. Start it before the flood. */
export async function watchVitals(stack: Stack): Promise<Vitals> {
  const pids = stack.pids();
  const services = stack.started();
  const countSeries = async (): Promise<number> =>
    (await Promise.all(services.map(seriesOf))).reduce((sum, { size }) => sum + size, 0);
  const readLogs = async (): Promise<string[]> =>
    (await Promise.all(services.map(({ log }) => readFile(log, "utf8")))).join("").split("\n");
  const before = { series: await countSeries(), lines: (await readLogs()).length };
  for (const name of watched) resetPeak(pids[name]);
  const peaks = (): number[] => watched.map((name) => peakMiB(pids[name]));
  const history = [peaks()];

  return {
    check() {
      const ended = watched.filter((name) => !isRunning(pids[name]));
      if (ended.length > 0) throw new Error(`${ended.join(" and ")} crashed.`);
      history.push(peaks());
    },
    async figures(boundsMiB, loggedAnyway) {
      const lines = await readLogs();
      const errors = lines.filter((line) => line.includes('"level":"error"'));
      const bound = (name: ProcessName): number => Math.max(usualMiB, ...boundsMiB.map((each) => each[name] ?? 0));
      const firstError = errors[0] === undefined ? "" : `, such as ${errors[0].slice(0, 400)}`;
      const halfWay = history[history.length >> 1] ?? [];
      const lateGrowth = Math.max(...peaks().map((peak, index) => peak - (halfWay[index] ?? 0)));
      // A flood with bounds of its own fills something up to a cap, which may take all of its time.
      const isSteady = boundsMiB.every((bounds) => Object.keys(bounds).length === 0);
      return [
        figure(
          "most growth of a peak in the second half",
          lateGrowth,
          isSteady ? { under: maxLateGrowthMiB } : undefined,
          "MiB",
        ),
        ...watched.map((name) => figure(`peak memory of ${name}`, peakMiB(pids[name]), { under: bound(name) }, "MiB")),
        figure("new metric series", (await countSeries()) - before.series, { under: maxNewSeries }),
        figure("new log lines", lines.length - before.lines, { under: maxLogLines + loggedAnyway }),
        figure(`errors in the logs${firstError}`, errors.length, { atMost: 0 }),
      ];
    },
  };
}
