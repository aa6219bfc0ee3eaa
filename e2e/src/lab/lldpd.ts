import { join } from "node:path";
import { cacheDir, fetchDebian, installOnce, type RunningProcess, startProcess } from "@ingot/local-cluster";
import { labContext } from "./context.ts";

const root = (): string => join(cacheDir(), "programs", "lldpd");

/** It is unpacked, not installed: its package would start a daemon that speaks on this machine's own networks. */
export function fetchLldpd(): Promise<void> {
  return installOnce(root(), "lldpd", (dir) => fetchDebian(["lldpd"], dir, { missingLibraries: true }));
}

export function startLldpd(port: string, config: string): RunningProcess {
  const args = ["--mount", "sh", join(import.meta.dirname, "scripts/lldpd"), root(), config, port];
  return startProcess({ name: "lldpd", command: "unshare", args, log: join(labContext().dir, "lldpd.log") });
}
