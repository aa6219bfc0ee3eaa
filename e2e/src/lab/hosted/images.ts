import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  findKine,
  findKonnectivity,
  findOlderKubernetes,
  findProgram,
  installOnce,
  olderKubernetes,
} from "@ingot/local-cluster";
import { buildImage, imagesDir } from "../cluster/images.ts";
import type { ClusterNode } from "../cluster/node.ts";

export const REGISTRY = "localhost/lab";
export const VERSIONS = { older: `v${olderKubernetes}`, newer: "v1.34.3" };

const COMPONENTS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];
const XTABLES = "/usr/lib/x86_64-linux-gnu/xtables";

export const IPTABLES = Object.fromEntries(
  ["iptables", "iptables-save", "iptables-restore"].map((name) => [name, "/usr/sbin/xtables-nft-multi"]),
);
export const iptablesExtensions = async (): Promise<string[]> =>
  (await readdir(XTABLES)).map((name) => join(XTABLES, name));

type Name = "etcd" | "kine" | "proxy-server" | "proxy-agent" | "kube-proxy" | `kubernetes-${string}`;

const home = (): string => join(imagesDir(), `tenants-${VERSIONS.older}-${VERSIONS.newer}`);
export const archiveOf = (name: Name): string => join(home(), `${name}.tar`);
export const imageOf = (name: Name): string => `${REGISTRY}/${name}:dev`;

/** What tenants and their nodes would pull. The three programs of a version share one image. */
export async function buildTenantImages(): Promise<void> {
  const olderNode = await findOlderKubernetes("node");
  await installOnce(home(), "the images of tenants", async (dir) => {
    const build = (name: Name, programs: Record<string, string>, files?: string[]): Promise<void> =>
      buildImage(imageOf(name), join(dir, `${name}.tar`), {
        programs,
        files,
        entrypoint: Object.keys(programs).slice(0, 1),
      });
    const folders = {
      [VERSIONS.older]: await findOlderKubernetes("server"),
      [VERSIONS.newer]: dirname(await findProgram("kube-scheduler")),
    };
    for (const [version, folder] of Object.entries(folders)) {
      await build(`kubernetes-${version}`, Object.fromEntries(COMPONENTS.map((name) => [name, join(folder, name)])));
    }
    const { server, agent } = await findKonnectivity();
    await build("etcd", { etcd: await findProgram("etcd") });
    await build("kine", { kine: await findKine() });
    await build("proxy-server", { "proxy-server": server });
    await build("proxy-agent", { "proxy-agent": agent });
    await build("kube-proxy", { "kube-proxy": join(olderNode, "kube-proxy"), ...IPTABLES }, await iptablesExtensions());
  });
}

/** Under the names by which control-plane-service asks for them. */
export async function importControlPlanes(node: ClusterNode, versions: string[]): Promise<void> {
  for (const name of ["kine", "proxy-server"] as const) await node.ctr("images", "import", archiveOf(name));
  for (const version of versions) {
    await node.ctr("images", "import", archiveOf(`kubernetes-${version}`));
    await node.ctr(
      "images",
      "tag",
      imageOf(`kubernetes-${version}`),
      ...COMPONENTS.map((name) => `${REGISTRY}/${name}:${version}`),
    );
  }
}
