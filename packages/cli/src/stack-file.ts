import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir } from "@ingot/local-cluster";
import type { Stack } from "@ingot/stack";
import { z } from "zod";

export const defaultDemoDir = (): string => join(cacheDir(), "demo");

export const stackFileIn = (dir: string): string => join(dir, "stack.json");

/** Tells scripts where a running demo is. A reader sees the whole file or none. */
export async function writeStackFile(stack: Stack): Promise<void> {
  const { kubeconfig, kubectl } = stack.kubernetes;
  const path = stackFileIn(stack.dir);
  const content = { kubeconfig, kubectl, ...stack.addresses, pids: stack.pids() };
  await writeFile(`${path}.new`, `${JSON.stringify(content, undefined, 2)}\n`);
  await rename(`${path}.new`, path);
}

export function removeStackFile(dir: string): Promise<void> {
  return rm(stackFileIn(dir), { force: true });
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

const stackFile = z.object({ kubeconfig: z.string(), nats: z.string(), pids: z.record(z.string(), z.int().min(1)) });

/** The demo that runs in `dir`, if one does. A demo that was killed outright leaves its file behind. */
export async function findDemo(dir: string): Promise<z.infer<typeof stackFile> | undefined> {
  try {
    const found = stackFile.parse(JSON.parse(await readFile(stackFileIn(dir), "utf8")));
    return Object.values(found.pids).some(isAlive) ? found : undefined;
  } catch {
    return undefined;
  }
}
