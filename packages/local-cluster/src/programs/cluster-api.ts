import { join } from "node:path";
import { fetchGoModule, type GoModule } from "./go-module.ts";
import { goInstall, homeOf } from "./go.ts";
import { installOnce } from "./install.ts";

const clusterApi: GoModule = {
  path: "sigs.k8s.io/cluster-api",
  version: "v1.13.6",
  sha256: "47479b3f628ab80b2d2d816b4750da87422a52c39fdf26c732b770976666e225",
};

/** The `config` folder of Cluster API's source, with its CRDs in `crd/bases`. Fetching it needs no Go. */
export async function findClusterApiManifests(): Promise<string> {
  const home = homeOf("cluster-api-manifests", clusterApi);
  await installOnce(home, "Cluster API's manifests", (dir) => fetchGoModule(clusterApi, "config/", dir));
  return home;
}

/** Cluster API's core controller and clusterctl. Building them takes minutes, once. */
export async function findClusterApiPrograms(): Promise<{ manager: string; clusterctl: string }> {
  const { path, version } = clusterApi;
  const home = homeOf(`cluster-api-${process.arch}`, clusterApi);
  const packages = [`${path}@${version}`, `${path}/cmd/clusterctl@${version}`];
  await installOnce(home, "Cluster API's programs, which Go must build", (dir) => goInstall(packages, dir));
  return { manager: join(home, "cluster-api"), clusterctl: join(home, "clusterctl") };
}
