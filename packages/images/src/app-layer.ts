import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { licenceNotices, packageDirsOf } from "@ingot/agent/initramfs";
import { bundleOptions } from "@ingot/bundle";
import { bundleWeb } from "@ingot/bundle/web";
import { build } from "esbuild";
import { platformPackage } from "./downloads.ts";
import type { Layer } from "./layer.ts";
import { type Architecture, ARCHITECTURES, CHECKOUT, NOTICES_DIR, type Service } from "./targets.ts";

/** One service, bundled from its source, with the licences of the packages that went into it. */
export async function appLayer(service: Service, arch: Architecture): Promise<Layer> {
  const dir = join(CHECKOUT, "services", service);
  const { outputFiles, metafile } = await build({
    ...bundleOptions,
    absWorkingDir: dir,
    external: [],
    sourcemap: false,
    metafile: true,
    write: false,
  });
  const layer: Layer = { "/app/package.json": { text: '{ "type": "module" }\n' } };
  for (const { path, text } of outputFiles) layer[`/app/${basename(path)}`] = { text };
  for (const [path, text] of await bundleWeb(dir)) layer[`/app/${path}`] = { text };

  const packageDirs = packageDirsOf(dir, Object.keys(metafile.inputs));
  const koffi = packageDirs.find((packageDir) => basename(packageDir) === "koffi");
  if (koffi) {
    // The bundled koffi asks for this package, whose own index only chooses between glibc and musl.
    const { node } = ARCHITECTURES[arch];
    const name = `@koromix/koffi-linux-${node}`;
    const from = join(await platformPackage(name, dirname(koffi)), `linux_${node}/koffi.node`);
    layer[`/app/node_modules/${name}/index.node`] = { from };
  }

  const ownLicence = await readFile(join(CHECKOUT, "LICENSE"), "utf8");
  layer[`${NOTICES_DIR}/app.txt`] = { text: await licenceNotices({ holder: "/app", ownLicence, packageDirs }) };
  return layer;
}
