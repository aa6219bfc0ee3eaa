import { existsSync } from "node:fs";
import { readFile, statfs } from "node:fs/promises";
import { parseCommandLine } from "@ingot/agent-core";

/** A file that only the agent's initramfs has. */
export const RELEASE_FILE = "/etc/ingot-agent-release";
const PROC_SUPER_MAGIC = 0x9fa0;

export interface Surroundings {
  /** Undefined unless the kernel itself supplied the text. */
  commandLine: string | undefined;
  mountInfo: string | undefined;
  hasReleaseFile: boolean;
  parentPid: number;
}

export async function observeSurroundings(): Promise<Surroundings> {
  return {
    commandLine: await readFromKernel("/proc/cmdline"),
    mountInfo: await readFromKernel("/proc/self/mountinfo"),
    hasReleaseFile: existsSync(RELEASE_FILE),
    parentPid: process.ppid,
  };
}

/** Undefined on a machine that was booted into the agent. */
export function whyNotBooted({ commandLine, mountInfo, hasReleaseFile, parentPid }: Surroundings): string | undefined {
  if (commandLine === undefined || mountInfo === undefined) return "/proc is not the Linux kernel's";
  if (!parseCommandLine(commandLine).get("ingot.api")) return "the kernel was not started with ingot.api";
  if (rootFileSystem(mountInfo) !== "rootfs") return "the root file system is not an initramfs";
  if (!hasReleaseFile) return "this initramfs is not the agent's";
  if (parentPid !== 1) return "it was not started by init";
  return undefined;
}

/** Only the kernel can mount the type "rootfs", so no container or chroot has it at its root. */
function rootFileSystem(mountInfo: string): string | undefined {
  const mounts = mountInfo.split("\n").map((line) => line.split(" "));
  const root = mounts.findLast((fields) => fields[4] === "/");
  return root?.[root.indexOf("-") + 1];
}

async function readFromKernel(path: string): Promise<string | undefined> {
  try {
    return (await statfs(path)).type === PROC_SUPER_MAGIC ? await readFile(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
