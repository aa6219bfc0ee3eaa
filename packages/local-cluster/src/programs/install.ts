import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { lock } from "../lock.ts";
import { progress } from "./tools.ts";

/**
 * Makes sure that the folder `target` exists, having `fill` make its content if it does not.
 * Of several processes, one does the work. The folder appears whole or not at all.
 */
export async function installOnce(target: string, what: string, fill: (dir: string) => Promise<void>): Promise<void> {
  if (existsSync(target)) return;
  await using _held = await lock(target, () => progress(`waiting for another process to fetch ${what}`));
  if (existsSync(target)) return;

  const parent = dirname(target);
  const prefix = `.${basename(target)}.partial-`;
  await mkdir(parent, { recursive: true });
  for (const leftover of (await readdir(parent)).filter((name) => name.startsWith(prefix))) {
    await rm(join(parent, leftover), { recursive: true, force: true });
  }

  const partial = await mkdtemp(join(parent, prefix));
  const started = performance.now();
  const elapsed = (): string => `${Math.round((performance.now() - started) / 1000)} s`;
  const ticker = setInterval(() => progress(`still fetching ${what} (${elapsed()})`), 15_000);
  progress(`fetching ${what}`);
  try {
    await fill(partial);
    await chmod(partial, 0o755);
    await rename(partial, target);
    progress(`fetched ${what} in ${elapsed()}`);
  } finally {
    clearInterval(ticker);
    await rm(partial, { recursive: true, force: true });
  }
}
