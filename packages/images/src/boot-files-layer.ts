import { existsSync, lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildInitramfs, licenceNotices } from "@ingot/agent/initramfs";
import { cacheDir, shimFiles, shimPackages } from "@ingot/local-cluster";
import { debianPackages, fileIn } from "./downloads.ts";
import type { Layer } from "./layer.ts";
import type { ImageOptions } from "./options.ts";
import { NOTICES_DIR } from "./targets.ts";

const IPXE_DIR = "/usr/share/ingot/ipxe";
const SHIM_DIR = "/usr/share/ingot/shim";
const AGENT_DIR = "/usr/share/ingot/agent";
const AGENT_FILES = ["vmlinuz", "initramfs.xz"];

/** What machines boot. It depends on their architectures, and not on the image's. */
export async function bootFilesLayer({ amd64Agent, arm64Agent, arm64Ipxe, refresh }: ImageOptions): Promise<Layer> {
  return {
    ...(arm64Ipxe !== undefined && supplied("arm64-ipxe", arm64Ipxe, ["snponly.efi"], `${IPXE_DIR}/arm64`)),
    ...(arm64Agent !== undefined && supplied("arm64-agent", arm64Agent, AGENT_FILES, `${AGENT_DIR}/arm64`)),
    ...supplied("amd64-agent", amd64Agent ?? (await buildAgent(refresh)), AGENT_FILES, `${AGENT_DIR}/amd64`),
    ...(await debianIpxe()),
    ...(await debianShim()),
  };
}

async function buildAgent(refresh?: boolean): Promise<string> {
  const out = join(cacheDir(), "images", "agent");
  await buildInitramfs({ out, arch: "amd64", refresh });
  return join(out, "amd64");
}

/** Takes the named files from a folder, and never without their licences. */
function supplied(option: string, folder: string, names: string[], destination: string): Layer {
  const has = (name: string): boolean => existsSync(join(folder, name)) && statSync(join(folder, name)).isFile();
  const missing = [...names, "NOTICES.txt"].filter((name) => !has(name));
  if (missing.length > 0) {
    throw new Error(
      `--${option}: ${folder} lacks ${missing.join(", ")}. ` +
        `It must hold ${names.join(", ")}, and NOTICES.txt with the licences and where the source is to be had.`,
    );
  }
  return {
    ...Object.fromEntries(names.map((name) => [join(destination, name), { from: join(folder, name) }])),
    [`${NOTICES_DIR}/${option}.txt`]: { from: join(folder, "NOTICES.txt") },
  };
}

/** Always Debian's, and never the build machine's own, whose licence and source could not be stated. */
async function debianIpxe(): Promise<Layer> {
  const root = await debianPackages(["ipxe"]);
  const layer: Layer = {
    [`${NOTICES_DIR}/ipxe.txt`]: { text: await licenceNotices({ holder: IPXE_DIR, debianRoot: root }) },
  };
  for (const name of ["undionly.kpxe", "snponly.efi", "ipxe.efi"]) {
    const from = ["usr/lib/ipxe", "boot"]
      .map((folder) => join(root, folder, name))
      // Not a link: an unpacked package's links point into the machine's own folders.
      .find((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
    if (!from) throw new Error(`${root} lacks ${name}. Build again with --refresh.`);
    layer[join(IPXE_DIR, name)] = { from };
  }
  return layer;
}

async function debianShim(): Promise<Layer> {
  // The notices of the signed packages cover only their packaging. These two have those of the programs.
  const root = await debianPackages([...shimPackages, "shim-unsigned", "grub-common"], "amd64");
  return {
    [`${NOTICES_DIR}/shim.txt`]: { text: await licenceNotices({ holder: SHIM_DIR, debianRoot: root }) },
    ...Object.fromEntries(
      Object.entries(shimFiles).map(([name, path]) => [join(SHIM_DIR, name), { from: fileIn(root, path) }]),
    ),
  };
}
