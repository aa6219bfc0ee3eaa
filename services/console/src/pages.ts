import { readdir, readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const types: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

async function load(path: string): Promise<{ type: string; plain: Buffer; gzipped: Buffer }> {
  const plain = await readFile(path);
  return { type: types[extname(path)] ?? "application/octet-stream", plain, gzipped: gzipSync(plain) };
}

/** Serves the browser's files from memory, so that no request names a path on the disk. */
export async function loadPages(dir = join(import.meta.dirname, "web")): Promise<RequestListener> {
  const index = await load(join(dir, "index.html"));
  const names = await readdir(join(dir, "assets"));
  const assets = new Map<string, typeof index>(
    await Promise.all(names.map(async (name) => [`/assets/${name}`, await load(join(dir, "assets", name))] as const)),
  );

  return ({ method, url = "/", headers }, response) => {
    const [path = ""] = url.split("?");
    // Every other path is a page, which the browser draws.
    const file = path.startsWith("/assets/") ? assets.get(path) : index;
    if (!file || (method !== "GET" && method !== "HEAD")) {
      response.writeHead(404, { "content-type": "text/plain" }).end("There is nothing here. Load the page again.\n");
      return;
    }
    const takesGzip = /\bgzip\b/.test(headers["accept-encoding"] ?? "");
    response.writeHead(200, {
      "content-type": file.type,
      // An asset's name has its hash.
      "cache-control": file === index ? "no-cache" : "max-age=31536000, immutable",
      vary: "accept-encoding",
      ...(takesGzip && { "content-encoding": "gzip" }),
    });
    response.end(takesGzip ? file.gzipped : file.plain);
  };
}
