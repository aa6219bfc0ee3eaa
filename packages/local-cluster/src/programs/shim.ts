import { existsSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { fetchDebian } from "./debian.ts";
import { installOnce } from "./install.ts";
import { messageOf } from "./tools.ts";

export const shimPackages = ["shim-signed", "grub-efi-amd64-signed"];

/** The name of each loader in boot-service's --shim-dir, and its path in Debian's packages. */
export const shimFiles = {
  "shimx64.efi": "usr/lib/shim/shimx64.efi.signed",
  "grubnetx64.efi": "usr/lib/grub/x86_64-efi-signed/grubnetx64.efi.signed",
  "gcdx64.efi": "usr/lib/grub/x86_64-efi-signed/gcdx64.efi.signed",
};

/** A folder in the cache with the signed shim and GRUB for x64: copies of the machine's own, or else Debian's. */
export async function findShim(): Promise<string> {
  const target = join(cacheDir(), "programs", "shim");
  try {
    await installOnce(target, "shim and GRUB", async (dir) => {
      const isInstalled = Object.values(shimFiles).every((path) => existsSync(join("/", path)));
      const unpacked = join(dir, "root");
      const architecture = process.arch === "x64" ? undefined : "amd64";
      if (!isInstalled) await fetchDebian(shimPackages, unpacked, { architecture });
      for (const [name, path] of Object.entries(shimFiles)) {
        await copyFile(join(isInstalled ? "/" : unpacked, path), join(dir, name));
      }
      await rm(unpacked, { recursive: true, force: true });
    });
  } catch (error) {
    throw new Error(
      `Could not find or fetch shim and GRUB: ${messageOf(error)}\nCheck the network and proxy settings and try ` +
        `again, or put ${Object.keys(shimFiles).join(", ")} in ${target}.`,
      { cause: error },
    );
  }
  return target;
}
