import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir, fetchDebian, installOnce, runTool, tempDir } from "@ingot/local-cluster";
import { parseAllDocuments } from "yaml";
import { type Architecture, ARCHITECTURES, CHECKOUT } from "./targets.ts";

const debianDir = (): string => join(cacheDir(), "images", "debian");

/** A folder with these packages unpacked, and base-files, whose licence texts their notices refer to. */
export async function debianPackages(packages: string[], arch?: Architecture): Promise<string> {
  const root = join(debianDir(), [...packages, arch ?? "all"].join("_"));
  // This machine's own package lists may have been read already.
  const architecture = arch && ARCHITECTURES[arch].node !== process.arch ? arch : undefined;
  await installOnce(root, `Debian's ${packages.join(", ")}`, (dir) =>
    fetchDebian([...packages, "base-files"], dir, { architecture }).catch((cause: unknown) => {
      throw new Error(
        `${(cause as Error).message}\nThe images are built from Debian's packages. ` +
          `Build them on Debian 12, or in a container of it, with working apt sources.`,
        { cause },
      );
    }),
  );
  return root;
}

/** The file at this path among unpacked packages, with or without /usr in front. */
export function fileIn(root: string, path: string): string {
  const found = [join(root, path), join(root, "usr", path)].find((file) => existsSync(file));
  if (!found) throw new Error(`${root} lacks ${path}. Build again with --refresh.`);
  return found;
}

export function forgetDebianPackages(): Promise<void> {
  return rm(debianDir(), { recursive: true, force: true });
}

/**
 * The folder of an npm package that holds one architecture's binaries: the one in `nodeModules` if it is this
 * machine's, else a download of the version in the lockfile.
 */
export async function platformPackage(name: string, nodeModules: string): Promise<string> {
  if (existsSync(join(nodeModules, name))) return join(nodeModules, name);

  const { spec, integrity } = await locked(name);
  const target = join(cacheDir(), "images", "npm", spec.replace("/", "+"));
  await installOnce(target, spec, async (dir) => {
    await using download = tempDir();
    await runTool("npm", ["pack", "--loglevel=error", "--pack-destination", download.path, spec], { cwd: CHECKOUT });
    const tarball = join(download.path, ...(await readdir(download.path)));
    const hash = createHash("sha512").update(await readFile(tarball));
    if (`sha512-${hash.digest("base64")}` !== integrity) {
      throw new Error(`The download of ${spec} is not what pnpm-lock.yaml describes. Check npm's registry setting.`);
    }
    await runTool("tar", ["-xzf", tarball, "-C", dir, "--strip-components=1", "--no-same-owner"]);
  });
  return target;
}

async function locked(name: string): Promise<{ spec: string; integrity: string }> {
  interface Lockfile {
    packages?: Record<string, { resolution: { integrity: string } }>;
  }
  for (const document of parseAllDocuments(await readFile(join(CHECKOUT, "pnpm-lock.yaml"), "utf8"))) {
    for (const [spec, { resolution }] of Object.entries((document.toJS() as Lockfile).packages ?? {})) {
      if (spec.startsWith(`${name}@`)) return { spec, integrity: resolution.integrity };
    }
  }
  throw new Error(`pnpm-lock.yaml lacks ${name}. Run \`npm run pnpm -- install\`.`);
}
