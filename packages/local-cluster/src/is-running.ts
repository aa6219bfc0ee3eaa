import { readFileSync } from "node:fs";

/** Whether a process lives. One that has ended but was never reaped, as happens in containers, does not. */
export function isRunning(pid: number): boolean {
  try {
    return !/^State:\s+[ZX]/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}
