import { readFileSync } from "node:fs";

const LOOK_MS = 10;

/**
 * The CPU time of the children that a process has while `work` runs. tftpd-hpa forks for each transfer and does not
 * wait, so the kernel adds up nothing for it. Looking slows `work`, and misses each child's last moments.
 */
export async function cpuSecondsOfForks(pid: number, work: () => Promise<unknown>): Promise<number> {
  const nanoseconds = new Map<string, number>();
  const timer = setInterval(() => {
    for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []) {
      try {
        nanoseconds.set(child, parseInt(readFileSync(`/proc/${child}/schedstat`, "utf8")));
      } catch {
        // It has just ended.
      }
    }
  }, LOOK_MS);
  await work().finally(() => clearInterval(timer));
  return nanoseconds.values().reduce((sum, each) => sum + each, 0) / 1e9;
}
