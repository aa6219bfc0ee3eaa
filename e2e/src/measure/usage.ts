import { readFileSync, writeFileSync } from "node:fs";

/** /proc counts in these, whatever the kernel's own tick is. */
const TICKS_PER_SECOND = 100;

/** The CPU time that a process has used so far, with its threads and the children that it has waited for. */
export function cpuSeconds(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The name comes second and may hold spaces, so fields are counted from its end: utime, stime, cutime and cstime.
  const ticks = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each), 0) / TICKS_PER_SECOND;
}

function statusMiB(pid: number, field: string): number {
  const kib = new RegExp(`^${field}:\\s+(\\d+) kB$`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  if (kib === undefined) throw new Error(`Process ${pid} has ended, so its memory cannot be read.`);
  return Number(kib) / 1024;
}

export const residentMiB = (pid: number): number => statusMiB(pid, "VmRSS");

/** The most that a process has held since it started, or since `resetPeak`. */
export const peakMiB = (pid: number): number => statusMiB(pid, "VmHWM");

export function resetPeak(pid: number): void {
  writeFileSync(`/proc/${pid}/clear_refs`, "5");
}

/** Runs `work`, and gives the time that it took and the CPU time that each named process used meanwhile. */
export async function timed<Name extends string, Result>(
  pids: Record<Name, number>,
  work: () => Promise<Result>,
): Promise<{ result: Result; seconds: number; cpuSeconds: Record<Name, number> }> {
  const before = Object.entries<number>(pids).map(([name, pid]) => ({ name, pid, used: cpuSeconds(pid) }));
  const start = performance.now();
  const result = await work();
  const seconds = (performance.now() - start) / 1000;
  const used = Object.fromEntries(before.map(({ name, pid, used }) => [name, cpuSeconds(pid) - used]));
  return { result, seconds, cpuSeconds: used as Record<Name, number> };
}
