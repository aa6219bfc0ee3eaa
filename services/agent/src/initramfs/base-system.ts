import { copyFile, mkdir, readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { tempDir } from "@ingot/local-cluster";
import type { Archive } from "./cpio.ts";
import type { DebianTree } from "./debian.ts";

/** What any initramfs of this kernel starts from: busybox, modprobe, and the drivers with all that they need. */
export async function baseSystem(tree: DebianTree, drivers: string[]): Promise<Archive> {
  const archive: Archive = new Map();
  for (const folder of ["/dev", "/proc", "/sys", "/run", "/tmp"]) archive.set(folder, { kind: "folder" });
  await addFile(archive, "/bin/busybox", tree.find("/bin/busybox"), { executable: true });
  // Not busybox's modprobe, which ignores soft dependencies. The kernel calls this path too.
  await addProgram(archive, tree, "/sbin/modprobe", tree.find("/bin/kmod"));
  await addDrivers(archive, tree, drivers);
  return archive;
}

export async function addFile(
  archive: Archive,
  path: string,
  file: string,
  { executable = false } = {},
): Promise<void> {
  archive.set(path, { kind: "file", content: await readFile(file), executable });
}

export async function addFolder(archive: Archive, path: string, folder: string): Promise<void> {
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (!entry.isDirectory()) await addFile(archive, join(path, relative(folder, file)), file);
  }
}

/** Adds a dynamically linked program or library, with Debian's builds of the libraries that it loads. */
export async function addProgram(archive: Archive, tree: DebianTree, path: string, file: string): Promise<void> {
  await addFile(archive, path, file, { executable: true });
  await addFile(archive, tree.loader.path, tree.loader.file, { executable: true });
  for (const library of await tree.librariesOf(file)) {
    await addFile(archive, join(tree.libraryDir, basename(library)), library);
  }
}

/** Modules are packed unchanged: stripping would remove the signatures that module.sig_enforce=1 checks. */
async function addDrivers(archive: Archive, tree: DebianTree, drivers: string[]): Promise<void> {
  const { root, kernelVersion } = tree;
  const args = ["--dirname", root, "--set-version", kernelVersion, "--show-depends", "--all", ...drivers];
  const plan = await tree.kmod("modprobe", args).catch((cause: unknown) => {
    const missing = [...(cause as Error).message.matchAll(/Module (\S+) not found/g)].map(([, name]) => name);
    if (missing.length === 0) throw cause;
    throw new Error(`Linux ${kernelVersion} lacks the drivers ${missing.join(", ")}. Correct the list in drivers.ts.`);
  });

  const modules = [...plan.matchAll(/^insmod (.+\.ko\S*)/gm)].map(([, file = ""]) => relative(root, file));
  const lists = ["order", "builtin", "builtin.modinfo"].map((name) => `lib/modules/${kernelVersion}/modules.${name}`);
  await using staging = tempDir();
  for (const path of new Set([...modules, ...lists])) {
    await mkdir(dirname(join(staging.path, path)), { recursive: true });
    await copyFile(join(root, path), join(staging.path, path));
  }
  await tree.kmod("depmod", ["--basedir", staging.path, kernelVersion]);
  await addFolder(archive, "/", staging.path);
}
