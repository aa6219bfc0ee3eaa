import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fetchConda } from "./conda.ts";
import { fetchGoModule, type GoModule } from "./go-module.ts";
import { goInstall, homeOf } from "./go.ts";
import { installOnce } from "./install.ts";

const kine = { path: "github.com/k3s-io/kine", version: "v0.17.6" };

const konnectivity: GoModule = {
  path: "sigs.k8s.io/apiserver-network-proxy",
  version: "v0.36.0",
  sha256: "ed0ad7327ad28b2a152ecc03fcade7a9bade44e5dee64c6c6fcb865eac28c7e8",
};

/** The minor version before that of every other program, for upgrades. */
export const olderKubernetes = "1.33.4";

export async function findKine(): Promise<string> {
  const home = homeOf(`kine-${process.arch}`, kine);
  await installOnce(home, "kine, which Go must build", (dir) => goInstall([`${kine.path}@${kine.version}`], dir));
  return join(home, "kine");
}

export async function findKonnectivity(): Promise<{ server: string; agent: string }> {
  const home = homeOf(`konnectivity-${process.arch}`, konnectivity);
  await installOnce(home, "Konnectivity, which Go must build", async (dir) => {
    const source = join(dir, "source");
    await fetchGoModule(konnectivity, "", source);
    // It takes its client from a folder that a module's zip leaves out. The published client serves as well.
    const module = join(source, "go.mod");
    await writeFile(module, (await readFile(module, "utf8")).replace(/^replace .*$/m, ""));
    await goInstall(["-mod=mod", "./cmd/server", "./cmd/agent"], dir, source);
    await rm(source, { recursive: true });
  });
  return { server: join(home, "server"), agent: join(home, "agent") };
}

/** The folder that has its control plane's programs, or its node's. */
export async function findOlderKubernetes(part: "server" | "node"): Promise<string> {
  const home = homeOf(`kubernetes-${part}-${process.arch}`, { version: olderKubernetes });
  await installOnce(home, `Kubernetes ${olderKubernetes}`, (dir) =>
    fetchConda(`kubernetes-${part}`, olderKubernetes, dir),
  );
  return join(home, "bin");
}
