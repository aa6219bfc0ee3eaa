import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "./tools.ts";

export interface GoModule {
  path: string;
  version: string;
  /** Of its zip file. */
  sha256: string;
}

/** The proxies that Go itself would ask. "direct" and "off" are not addresses. */
function proxies(): string[] {
  const listed = (process.env.GOPROXY ?? "").split(/[,|]/).filter(Boolean);
  return (listed.length > 0 ? listed : ["https://proxy.golang.org"]).filter((each) => /^https?:/.test(each));
}

async function download({ path, version, sha256 }: GoModule): Promise<Uint8Array> {
  const faults: string[] = [];
  for (const proxy of proxies()) {
    try {
      const url = `${proxy.replace(/\/$/, "")}/${path}/@v/${version}.zip`;
      const response = await fetch(url, { signal: AbortSignal.timeout(600_000) });
      if (!response.ok) throw new Error(`it answered ${response.status}`);
      const zip = new Uint8Array(await response.arrayBuffer());
      if (createHash("sha256").update(zip).digest("hex") === sha256) return zip;
      throw new Error("the download does not have the pinned SHA-256");
    } catch (error) {
      faults.push(`${URL.parse(proxy)?.host ?? "a proxy"}: ${messageOf(error)}`);
    }
  }
  const why = faults.join("; ") || "GOPROXY names no proxy";
  throw new Error(`Cannot fetch ${path} ${version} (${why}). Set GOPROXY to a Go module proxy.`);
}

/** Unpacks one folder of a module, such as "config/", or with "" all of it, into `dir`. It needs no Go. */
export async function fetchGoModule(module: GoModule, folder: string, dir: string): Promise<void> {
  const { unzipSync } = await import("fflate");
  const prefix = `${module.path}@${module.version}/${folder}`;
  const files = unzipSync(await download(module), { filter: ({ name }) => name.startsWith(prefix) });
  for (const [name, bytes] of Object.entries(files)) {
    // A module's zip can hold no file modes and no inner go.mod, so Go makes these same amends for its toolchains.
    const path = name.slice(prefix.length).replace(/\/_go\.mod$/, "/go.mod");
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), bytes, { mode: /^(bin|pkg\/tool)\//.test(path) ? 0o755 : 0o644 });
  }
}
