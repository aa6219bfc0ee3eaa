import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { fetchGoModule, type GoModule } from "./go-module.ts";
import { installOnce } from "./install.ts";
import { onPath, printedBy, runTool } from "./tools.ts";

const clusterApi: GoModule = {
  path: "sigs.k8s.io/cluster-api",
  version: "v1.13.6",
  sha256: "47479b3f628ab80b2d2d816b4750da87422a52c39fdf26c732b770976666e225",
};

const toolchain: GoModule = {
  path: "golang.org/toolchain",
  version: "v0.0.1-go1.26.8.linux-amd64",
  sha256: "30c2b1bf7dcc88d3eb0a1364e47ddd9128edb3110a30e8a0ef61cd5856b31de7",
};

const homeOf = (name: string, { version }: GoModule): string => join(cacheDir(), "programs", `${name}-${version}`);

/** The `config` folder of Cluster API's source, with its CRDs in `crd/bases`. Fetching it needs no Go. */
export async function findClusterApiManifests(): Promise<string> {
  const home = homeOf("cluster-api-manifests", clusterApi);
  await installOnce(home, "Cluster API's manifests", (dir) => fetchGoModule(clusterApi, "config/", dir));
  return home;
}

/** From 1.21 on, Go fetches a newer toolchain itself if a module needs one. */
async function findGo(): Promise<string> {
  for (const path of onPath("go")) {
    if (Number(/ go1\.(\d+)/.exec(await printedBy(path, ["version"]))?.[1]) >= 21) return path;
  }
  if (process.arch !== "x64") throw new Error("Cannot find Go. Install 1.21 or newer, and put it on PATH.");
  const home = homeOf("go", toolchain);
  await installOnce(home, "Go", (dir) => fetchGoModule(toolchain, "", dir));
  return join(home, "bin", "go");
}

/** Cluster API's core controller and clusterctl. Building them takes minutes, once. */
export async function findClusterApiPrograms(): Promise<{ manager: string; clusterctl: string }> {
  const { path, version } = clusterApi;
  const home = homeOf(`cluster-api-${process.arch}`, clusterApi);
  await installOnce(home, "Cluster API's programs, which Go must build", async (dir) => {
    const packages = [`${path}@${version}`, `${path}/cmd/clusterctl@${version}`];
    // It runs beside other suites, which should come first.
    const command = ["-n", "19", await findGo(), "install", "-ldflags=-s -w", ...packages];
    await runTool("nice", command, { cwd: dir, env: { GOBIN: dir } });
  });
  return { manager: join(home, "cluster-api"), clusterctl: join(home, "clusterctl") };
}
