import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { cacheDir, lock } from "@ingot/local-cluster";
import { type Context, writeContexts } from "./contexts.ts";
import { forgetDebianPackages } from "./downloads.ts";
import { type Engine, findEngine } from "./engine.ts";
import { type ImageOptions, type Settings, settingsOf } from "./options.ts";
import type { Service } from "./targets.ts";

export interface BuiltImage {
  service: Service;
  /** REPOSITORY/SERVICE:TAG */
  image: string;
  /** The docker-archive, if `out` was given. */
  archive?: string;
  /** Whether the engine already had just this image under this name. */
  reused: boolean;
}

/** Builds the images, and tells `onBuilt` of each. */
export async function buildImages(
  options: ImageOptions = {},
  onBuilt?: (built: BuiltImage) => void,
): Promise<BuiltImage[]> {
  const settings = settingsOf(options);
  const engine = findEngine(settings.engine);
  const home = join(cacheDir(), "images");
  await using _held = await lock(home, () => console.error("Waiting for another build of the images"));
  if (settings.refresh) await forgetDebianPackages();

  const images: BuiltImage[] = [];
  for (const context of await writeContexts(settings, join(home, settings.arch))) {
    const { service } = context;
    const image = `${settings.repository}/${service}:${settings.tag}`;
    const { id, reused } = await buildOnce(engine, context, image, settings);
    const archive = settings.out === undefined ? undefined : resolve(settings.out, `${service}.tar`);
    if (archive) await saveOnce(engine, image, id, archive);
    const built = { service, image, archive, reused };
    images.push(built);
    onBuilt?.(built);
  }
  return images;
}

async function buildOnce(
  engine: Engine,
  context: Context,
  image: string,
  settings: Settings,
): Promise<{ id: string; reused: boolean }> {
  const stamp = `${context.dir}.built`;
  const before = await engine.idOf(image);
  // Another base may have changed under its name, which only the engine can tell.
  if (before && settings.base === undefined && (await holds(stamp, `${context.digest} ${before}`))) {
    return { id: before, reused: true };
  }
  await engine.build(context, image, settings);
  const id = await engine.idOf(image);
  if (!id) throw new Error(`${engine.name} built ${image} but does not list it. Use a builder that stores its images.`);
  await writeFile(stamp, `${context.digest} ${id}`);
  return { id, reused: id === before };
}

async function saveOnce(engine: Engine, image: string, id: string, archive: string): Promise<void> {
  const stamp = `${archive}.id`;
  const saved = `${image} ${id}\n`;
  if (existsSync(archive) && (await holds(stamp, saved))) return;
  await mkdir(join(archive, ".."), { recursive: true });
  const partial = `${archive}.partial`;
  for (const file of [stamp, partial]) await rm(file, { force: true });
  await engine.save(image, partial);
  await rename(partial, archive);
  await writeFile(stamp, saved);
}

async function holds(file: string, text: string): Promise<boolean> {
  return existsSync(file) && (await readFile(file, "utf8")) === text;
}
