import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { cacheDir, catalog, fetchConda, installOnce } from "@ingot/local-cluster";
import type { Layer } from "./layer.ts";
import { type Architecture, ARCHITECTURES, NOTICES_DIR } from "./targets.ts";

async function noticesIn(dir: string, title: string): Promise<string> {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true });
  const files = entries.filter((each) => each.isFile()).map((each) => join(each.parentPath, each.name));
  const texts = files.toSorted().map(async (file) => `==== ${relative(dir, file)}\n\n${await readFile(file, "utf8")}`);
  return [`${title}, and the libraries that are compiled into it.\n`, ...(await Promise.all(texts))].join("\n");
}

/** The programs with which addon-service renders, in the versions that the tests run. */
export async function renderersLayer(arch: Architecture): Promise<Layer> {
  const layer: Layer = {};
  for (const program of ["helm", "kustomize"] as const) {
    const source = catalog[program].sources.find((each) => each.kind === "conda");
    if (!source?.version) throw new Error(`The catalog pins no version of ${program}.`);
    const { name, version } = source;
    const title = `conda-forge's ${name} ${version}`;
    const root = join(cacheDir(), "images", "conda", `${name}-${version}-${arch}`);
    await installOnce(root, title, (dir) => fetchConda(name, version, dir, { platform: ARCHITECTURES[arch].conda }));
    layer[`/usr/bin/${program}`] = { from: join(root, "bin", program), executable: true };
    layer[`${NOTICES_DIR}/${program}.txt`] = { text: await noticesIn(join(root, "licenses"), title) };
  }
  return layer;
}
