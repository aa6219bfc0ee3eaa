import { existsSync, lstatSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { fetchDebian } from "./debian.ts";
import { installOnce } from "./install.ts";
import { messageOf } from "./tools.ts";

/** Debian's name for each binary, and the paths that distributions give it under their iPXE folder. */
const binaries = {
  "undionly.kpxe": ["undionly.kpxe"],
  "snponly.efi": ["snponly.efi", "ipxe-snponly-x86_64.efi", "snp-x86_64.efi", "x86_64/snponly.efi"],
  "ipxe.efi": ["ipxe.efi", "ipxe-x86_64.efi", "x86_64/ipxe.efi"],
};

const folders = ["usr/lib/ipxe", "usr/share/ipxe", "usr/local/share/ipxe", "boot"];

/** A folder that holds iPXE's undionly.kpxe, snponly.efi and ipxe.efi: the machine's own, or Debian's in the cache. */
export async function findIpxe(): Promise<string> {
  const names = Object.keys(binaries);
  const own = folders.map((dir) => join("/", dir)).find((dir) => names.every((name) => existsSync(join(dir, name))));
  if (own) return own;

  const target = join(cacheDir(), "programs", "ipxe");
  try {
    await installOnce(target, "iPXE", async (dir) => {
      if (await collect("/", dir)) return;
      const root = join(dir, "root");
      await fetchDebian(["ipxe"], root);
      if (!(await collect(root, dir))) throw new Error("the package ipxe lacks some of the binaries");
      await rm(root, { recursive: true });
    });
  } catch (error) {
    throw new Error(
      `Could not find or fetch iPXE: ${messageOf(error)}\nCheck the network and proxy settings and try again, ` +
        `install your system's iPXE package, or put ${names.join(", ")} in ${target}.`,
      { cause: error },
    );
  }
  return target;
}

/** Copies the binaries found under `root` into `dir`, under Debian's names. Returns whether all were there. */
async function collect(root: string, dir: string): Promise<boolean> {
  for (const [name, aliases] of Object.entries(binaries)) {
    const source = folders
      .flatMap((folder) => aliases.map((alias) => join(root, folder, alias)))
      // Not a link: an unpacked package's links point into the machine's own folders.
      .find((path) => existsSync(path) && lstatSync(path).isFile());
    if (!source) return false;
    await copyFile(source, join(dir, name));
  }
  return true;
}
