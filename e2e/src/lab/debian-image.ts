import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir, installOnce, runTool } from "@ingot/local-cluster";

const SCRIPT = join(import.meta.dirname, "scripts/make-debian-image");

export const DEBIAN_IMAGE_PACKAGES = ["debootstrap", "zstd", "openssh-client"];

/** The path of a zstd image of Debian with cloud-init. The first call builds it, which needs root and the network. */
export async function debianImage(): Promise<string> {
  const recipe = createHash("sha256").update(await readFile(SCRIPT));
  const home = join(cacheDir(), `debian-image-${recipe.digest("hex").slice(0, 12)}`);
  await installOnce(home, "a Debian image, by debootstrap", async (dir) => {
    await runTool("unshare", ["--mount", "--pid", "--fork", "--kill-child", "--mount-proc", SCRIPT, dir]);
  });
  return join(home, "debian.raw.zst");
}
