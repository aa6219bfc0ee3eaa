import { once } from "node:events";
import { createReadStream } from "node:fs";
import { mkdir, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { reservePort } from "@ingot/local-cluster";

export interface BootFiles {
  kernel: string;
  initrd: string;
}

/** Writes a kernel and an initrd that say what they are. Simulated machines fetch them, but run neither. */
export async function writeStandIns(dir: string, of: string): Promise<BootFiles> {
  const files = { kernel: join(dir, "vmlinuz"), initrd: join(dir, "initramfs.xz") };
  await mkdir(dir, { recursive: true });
  for (const [what, path] of Object.entries(files)) {
    await writeFile(path, `Ingot stand-in for the ${what} of ${of}. No real machine can boot it.\n`.repeat(64));
  }
  return files;
}

const folder = "ingot-stack";

/** Matches the start of every URL that this server has had, in this run or an earlier one. */
export const assetUrlPrefix = new RegExp(`^http://127\\.0\\.0\\.1:\\d+/${folder}/`);

export interface AssetServer extends AsyncDisposable {
  /** Ends in a slash. */
  baseUrl: string;
  urls: BootFiles;
}

/** Serves the two files on loopback, for boot-service to fetch. */
export async function serveAssets({ kernel, initrd }: BootFiles): Promise<AssetServer> {
  await Promise.all([stat(kernel), stat(initrd)]);
  const paths = new Map([
    [`/${folder}/vmlinuz`, kernel],
    [`/${folder}/initramfs.xz`, initrd],
  ]);
  const server = createServer((request, response) => {
    const path = paths.get(request.url ?? "");
    if (!path) return void response.writeHead(404).end("Not found\n");
    stat(path)
      .then(({ size }) => pipeline(createReadStream(path), response.writeHead(200, { "Content-Length": size })))
      .catch(() => response.destroy());
  });
  const port = await reservePort();
  await once(server.listen(port, "127.0.0.1"), "listening");

  const baseUrl = `http://127.0.0.1:${port}/${folder}/`;
  return {
    baseUrl,
    urls: { kernel: `${baseUrl}vmlinuz`, initrd: `${baseUrl}initramfs.xz` },
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
