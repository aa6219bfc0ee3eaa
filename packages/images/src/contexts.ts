import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, link, mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { appLayer } from "./app-layer.ts";
import { bootFilesLayer } from "./boot-files-layer.ts";
import { digestOf, type Layer, writeLayer } from "./layer.ts";
import type { Settings } from "./options.ts";
import { renderersLayer } from "./renderers-layer.ts";
import { nodeLayer, nodeNetLayer, systemLayer } from "./runtime-layers.ts";
import { type Service, SERVICES } from "./targets.ts";
import { wireguardLayer } from "./wireguard-layer.ts";

const RECIPE = join(import.meta.dirname, "../Containerfile");

export interface Context {
  service: Service;
  /** Holds the Containerfile and the archives that it adds. */
  dir: string;
  /** The recipe's stage to build. */
  target: string;
  /** Changes whenever a file in `dir` does. */
  digest: string;
}

/** Writes each service's build context under `workDir`, reusing the archives that are there and dropping the rest. */
export async function writeContexts(settings: Settings, workDir: string): Promise<Context[]> {
  const { arch, base } = settings;
  const store = join(workDir, "layers");
  await mkdir(store, { recursive: true });
  const used = new Set<string>();

  /** Gives the name of the layer's archive in the store. */
  async function stored(layer: Layer): Promise<string> {
    const name = await digestOf(layer);
    if (!existsSync(join(store, name))) {
      await writeLayer(layer, join(store, "partial"));
      await rename(join(store, "partial"), join(store, name));
    }
    used.add(name);
    return name;
  }

  /** What only one image has. Each of these has a stage of the recipe to itself. */
  const own: Partial<Record<Service, Record<string, string>>> = {
    "boot-service": {
      "boot-files.tar": await stored(await bootFilesLayer(settings)),
      "node-net.tar": await stored(await nodeNetLayer(arch)),
    },
    "link-service": { "wireguard.tar": await stored(await wireguardLayer(arch)) },
    "addon-service": { "renderers.tar": await stored(await renderersLayer(arch)) },
  };
  const runtime = await stored({ ...(base === undefined && (await systemLayer(arch))), ...(await nodeLayer(arch)) });
  const recipe = await readFile(RECIPE);

  const contexts: Context[] = [];
  for (const service of SERVICES) {
    const target = service in own ? service : "service";
    const app = await stored(await appLayer(service, arch));
    const archives = { "runtime.tar": runtime, ...own[service], "app.tar": app };

    const dir = join(workDir, service);
    await rm(dir, { recursive: true, force: true });
    await mkdir(dir);
    await copyFile(RECIPE, join(dir, "Containerfile"));
    for (const [file, name] of Object.entries(archives)) await link(join(store, name), join(dir, file));
    const digest = createHash("sha256").update(recipe).update(JSON.stringify(archives)).digest("hex");
    contexts.push({ service, dir, target, digest });
  }

  for (const name of await readdir(store)) if (!used.has(name)) await rm(join(store, name));
  return contexts;
}
