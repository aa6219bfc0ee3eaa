import { mib, runProgram } from "@ingot/disk-image/testing";
import type { Machine } from "@ingot/simulator";

/** A file of the config partition: by mtools, from the disk's own bytes. */
export async function configFile({ disks }: Machine, path: string, index = 0): Promise<string> {
  const { path: file = "", sizeBytes = 0 } = disks[index] ?? {};
  return (await runProgram("mtools", ["-c", "mtype", "-i", `${file}@@${sizeBytes - 2 * mib}`, `::${path}`])).toString();
}
