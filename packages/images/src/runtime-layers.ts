import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { licenceNotices } from "@ingot/agent/initramfs";
import { debianPackages, fileIn, platformPackage } from "./downloads.ts";
import type { Layer } from "./layer.ts";
import { type Architecture, ARCHITECTURES, CHECKOUT, NOTICES_DIR } from "./targets.ts";

/** What Node and koffi are linked to. glibc itself resolves names from /etc/hosts and DNS. */
const LIBRARIES = ["libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libgcc_s.so.1", "libstdc++.so.6"];

function nodePackage(arch: Architecture): Promise<string> {
  return platformPackage(`node-linux-${ARCHITECTURES[arch].node}`, join(CHECKOUT, "node_modules"));
}

export async function nodeLayer(arch: Architecture): Promise<Layer> {
  const dir = await nodePackage(arch);
  return {
    "/usr/local/bin/node": { from: join(dir, "bin/node"), executable: true },
    [`${NOTICES_DIR}/node.txt`]: { text: await licenceNotices({ holder: "/usr/local/bin", packageDirs: [dir] }) },
  };
}

/** A copy, since Linux refuses to start a program whose capability the container was not granted. */
export async function nodeNetLayer(arch: Architecture): Promise<Layer> {
  const from = join(await nodePackage(arch), "bin/node");
  return { "/usr/local/bin/node-net": { from, executable: true, capability: "net_bind_service" } };
}

/** All that Node needs from an operating system, for images that have no other base. */
export async function systemLayer(arch: Architecture): Promise<Layer> {
  const { libraryDir, loader } = ARCHITECTURES[arch];
  const root = await debianPackages(["libc6", "libgcc-s1", "libstdc++6", "ca-certificates"], arch);
  const library = (name: string): string => fileIn(root, join(libraryDir, name));

  return {
    [loader]: { from: library(basename(loader)), executable: true },
    ...Object.fromEntries(LIBRARIES.map((name) => [join(libraryDir, name), { from: library(name) }])),
    "/etc/ssl/certs/ca-certificates.crt": { text: await certificates(join(root, "usr/share/ca-certificates/mozilla")) },
    "/etc/passwd": { text: "root:x:0:0::/:/sbin/nologin\ningot:x:65532:65532::/:/sbin/nologin\n" },
    "/etc/group": { text: "root:x:0:\ningot:x:65532:\n" },
    "/etc/nsswitch.conf": { text: "passwd: files\ngroup: files\nhosts: files dns\n" },
    [`${NOTICES_DIR}/system.txt`]: { text: await licenceNotices({ holder: "The base system", debianRoot: root }) },
  };
}

async function certificates(dir: string): Promise<string> {
  const files = (await readdir(dir)).sort();
  return (await Promise.all(files.map((file) => readFile(join(dir, file), "utf8")))).join("\n");
}
