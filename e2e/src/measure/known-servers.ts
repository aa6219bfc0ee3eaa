import { createHash } from "node:crypto";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { crds } from "@ingot/api";
import { cacheDir, installOnce, tempDir } from "@ingot/local-cluster";
import { type Stack, type StackOptions, startStack } from "@ingot/stack";
import { fill } from "./fill.ts";
import { knownServer, type KnownServer, MOST_KNOWN } from "./identities.ts";

export { knownServer, type KnownServer };

export interface KnownServers extends AsyncDisposable {
  stack: Stack;
  servers: KnownServer[];
}

/** The etcd data folder that holds `count` Servers. It is made again when the kinds or the way to fill it change. */
async function keptCopy(count: number): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify(crds));
  for (const file of ["fill.ts", "identities.ts"]) hash.update(await readFile(join(import.meta.dirname, file)));
  const folder = join(cacheDir(), "known-servers", `${count}-${hash.digest("hex").slice(0, 12)}`);
  await installOnce(folder, `a cluster of ${count} Servers`, (dir) => fill(join(dir, "etcd"), count));
  return join(folder, "etcd");
}

/**
 * A running stack whose API server holds `count` Available Servers and their BMCs' Secrets. Nothing answers for those
 * BMCs: start simulated ones before power-service, or leave it out of `services`.
 */
export async function startKnownServers(
  count: number,
  options: Omit<StackOptions, "dir" | "prepareDir"> = {},
): Promise<KnownServers> {
  if (count > MOST_KNOWN) throw new RangeError(`There are addresses for ${MOST_KNOWN} Servers, not for ${count}.`);
  await using undo = new AsyncDisposableStack();
  const dir = undo.use(tempDir()).path;
  if (count > 0) await cp(await keptCopy(count), join(dir, "kubernetes", "etcd"), { recursive: true });
  // With no controller to convert them to v1alpha1, the API server would read every Server again each second.
  const converts = options.services?.includes("controller") ?? true;
  const set = converts
    ? options.set
    : { ...options.set, controller: { "webhook-service": "", ...options.set?.controller } };
  const stack = undo.use(await startStack({ ...options, set, dir }));
  const parts = undo.move();
  return {
    stack,
    servers: Array.from({ length: count }, (_, index) => knownServer(index)),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
