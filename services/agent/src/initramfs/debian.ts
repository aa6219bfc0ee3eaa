import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, readFile, rename, rm, symlink } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { cacheDir, fetchDebian } from "@ingot/local-cluster";
import { type Architecture, ARCHITECTURES } from "./drivers.ts";

/** Unpacked Debian packages. Everything that the build runs or packs comes from here, not from the build machine. */
export interface DebianTree {
  root: string;
  kernelVersion: string;
  /** The dynamic loader's path in the initramfs, and its file in the tree. */
  loader: { path: string; file: string };
  /** Where libraries go in the initramfs. */
  libraryDir: string;
  /** The file at this path in the tree, with or without /usr in front. */
  find(path: string): string;
  /** Runs depmod or modprobe and gives its output. */
  kmod(tool: "depmod" | "modprobe", args: string[]): Promise<string>;
  /** The files of the shared libraries that a program loads. */
  librariesOf(program: string): Promise<string[]>;
}

/** Downloads the packages once, or again with `refresh`. */
export async function debianTree(arch: Architecture, { refresh = false } = {}): Promise<DebianTree> {
  const root = join(cacheDir(), "agent-packages", arch);
  if (refresh || !existsSync(root)) await download(arch, root, refresh);
  return openTree(arch, root);
}

async function download(arch: Architecture, root: string, replace: boolean): Promise<void> {
  const release = await readFile("/etc/debian_version", "utf8").catch(() => "");
  const packages = [
    ...[`linux-image-${arch}`, "busybox-static", "kmod", "base-files"],
    ...["libc6", "libgcc-s1", "libstdc++6", "liblzma5", "libzstd1", "zlib1g"],
    release.startsWith("12") ? "libssl3" : "libssl3t64",
  ];
  await mkdir(join(root, ".."), { recursive: true });
  const partial = await mkdtemp(`${root}.partial-`);
  try {
    console.error(`Downloading Debian's ${packages.join(", ")}`);
    await fetchDebian(packages, partial).catch((cause: unknown) => {
      throw new Error(
        `${(cause as Error).message}\nThe initramfs is built from Debian's packages. ` +
          `Build it on Debian 12, or in a container of it, with working apt sources.`,
        { cause },
      );
    });
    // Newer packages ship only /usr/lib, but kmod looks in /lib.
    if (!existsSync(join(partial, "lib"))) await symlink("usr/lib", join(partial, "lib"));
    const tree = await openTree(arch, partial);
    await tree.kmod("depmod", ["--basedir", partial, tree.kernelVersion]);
    await chmod(partial, 0o755);
    if (replace) await rm(root, { recursive: true, force: true });
    // Another build may have finished its own download first, and be reading it.
    if (!existsSync(root)) await rename(partial, root);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

async function openTree(arch: Architecture, root: string): Promise<DebianTree> {
  const libraryDir = `/lib/${ARCHITECTURES[arch].libraryDir}`;
  const [kernelVersion] = await readdir(join(root, "lib/modules"));
  if (kernelVersion === undefined) throw new Error(`${root} holds no kernel. Build again with --refresh.`);

  function find(path: string): string {
    const found = [join(root, path), join(root, "usr", path)].find((candidate) => existsSync(candidate));
    if (!found) throw new Error(`${root} lacks ${path}. Build again with --refresh.`);
    return found;
  }

  const { loader: path } = ARCHITECTURES[arch];
  const loader = { path, file: find(join(libraryDir, basename(path))) };
  const libraryPath = `${join(root, libraryDir)}:${join(root, "usr", libraryDir)}`;
  async function load(args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(loader.file, ["--library-path", libraryPath, ...args], { env: {} });
    return stdout;
  }

  return {
    root,
    kernelVersion,
    loader,
    libraryDir,
    find,
    // An empty configuration, so that the build machine's own blacklists have no say.
    kmod: (tool, args) => load(["--argv0", tool, find("/bin/kmod"), "--config", "/dev/null", ...args]),
    async librariesOf(program) {
      const names = [...(await load(["--list", program])).matchAll(/^\s*(lib\S+) => /gm)];
      return names.map(([, name = ""]) => find(join(libraryDir, name)));
    },
  };
}
