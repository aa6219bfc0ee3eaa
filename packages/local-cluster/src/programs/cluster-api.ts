import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheDir } from "../folders.ts";
import { installOnce } from "./install.ts";
import { messageOf } from "./tools.ts";

export const clusterApiModule = { path: "sigs.k8s.io/cluster-api", version: "v1.13.6" } as const;
const sha256 = "47479b3f628ab80b2d2d816b4750da87422a52c39fdf26c732b770976666e225";

/** The proxies that Go itself would ask. "direct" and "off" are not addresses. */
function proxies(): string[] {
  const listed = (process.env.GOPROXY ?? "").split(/[,|]/).filter(Boolean);
  return (listed.length > 0 ? listed : ["https://proxy.golang.org"]).filter((each) => /^https?:/.test(each));
}

async function download(): Promise<Uint8Array> {
  const { path, version } = clusterApiModule;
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
  throw new Error(
    `Cannot fetch ${path} ${version} (${faults.join("; ") || "GOPROXY names no proxy"}). Set GOPROXY to a Go module proxy.`,
  );
}

/** The `config` folder of Cluster API's source, with its CRDs in `crd/bases`. Fetching it needs no Go. */
export async function findClusterApiManifests(): Promise<string> {
  const { path, version } = clusterApiModule;
  const home = join(cacheDir(), "programs", `cluster-api-manifests-${version}`);
  await installOnce(home, "Cluster API's manifests", async (dir) => {
    const { unzipSync } = await import("fflate");
    const prefix = `${path}@${version}/config/`;
    const files = unzipSync(await download(), { filter: ({ name }) => name.startsWith(prefix) });
    for (const [name, bytes] of Object.entries(files)) {
      const target = join(dir, name.slice(prefix.length));
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, bytes);
    }
  });
  return home;
}
