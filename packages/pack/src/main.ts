// dist mirrors the checkout's layout, so that the stack finds the services and their rules by the same paths in both.
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { licenceNotices, packageDirsOf } from "@ingot/agent/initramfs";
import { bundleOptions } from "@ingot/bundle";
import { bundleWeb } from "@ingot/bundle/web";
import { serviceNames } from "@ingot/stack/options";
import { build } from "esbuild";

const checkout = join(import.meta.dirname, "../../..");
const dist = join(checkout, "dist");

/** Gives the folders of the npm packages that went into the bundle. */
async function bundle(program: string): Promise<string[]> {
  const absWorkingDir = join(checkout, program);
  const outdir = join(dist, program, bundleOptions.outdir);
  const options = { absWorkingDir, outdir, external: [], sourcemap: false, metafile: true as const };
  const { metafile } = await build({ ...bundleOptions, ...options });
  for (const [path, content] of await bundleWeb(absWorkingDir)) {
    await mkdir(dirname(join(outdir, path)), { recursive: true });
    await writeFile(join(outdir, path), content);
  }
  return packageDirsOf(absWorkingDir, Object.keys(metafile.inputs));
}

/** The bundled koffi asks for this package. Only DHCP on all addresses needs it, so one architecture's will do. */
async function addNativeCode(koffi: string): Promise<void> {
  const name = `@koromix/koffi-linux-${process.arch}`;
  const from = dirname(createRequire(join(koffi, "index.js")).resolve(name));
  await cp(join(from, `linux_${process.arch}/koffi.node`), join(dist, "node_modules", name, "index.node"));
}

await rm(dist, { recursive: true, force: true });

const programs = ["packages/cli", ...serviceNames.map((name) => `services/${name}`)];
const packageDirs = [...new Set((await Promise.all(programs.map(bundle))).flat())];

const koffi = packageDirs.find((dir) => basename(dir) === "koffi");
if (koffi) await addNativeCode(koffi);

for (const name of serviceNames) {
  const rules = `charts/ingot/charts/${name}/rbac.yaml`;
  await cp(join(checkout, rules), join(dist, rules));
}

const ownLicence = await readFile(join(checkout, "LICENSE"), "utf8");
await writeFile(join(dist, "NOTICES.txt"), await licenceNotices({ holder: "dist", ownLicence, packageDirs }));
