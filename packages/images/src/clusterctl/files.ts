import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { settingsOf, version } from "../options.ts";
import { components } from "./components.ts";

/** clusterctl looks here for the series that is installed as well as the one to install, so older ones stay listed. */
function metadata(): string {
  const [major = 0, minor = 0] = version().split(".").map(Number);
  // clusterctl 1.13 still installs a provider of this contract, and those before 1.11 know no later one.
  // The CRDs declare v1beta2 as well.
  const series = Array.from({ length: minor + 1 }, (_, each) => ({ major, minor: each, contract: "v1beta1" }));
  return stringify({ apiVersion: "clusterctl.cluster.x-k8s.io/v1alpha3", kind: "Metadata", releaseSeries: series });
}

/** Writes the provider's three files, laid out as a local repository of clusterctl's, and gives their folder. */
export async function writeClusterctlFiles(repository: string, out: string): Promise<string> {
  const text = await components(settingsOf({ repository }).repository);
  const dir = join(out, "infrastructure-ingot", `v${version()}`);
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, "infrastructure-components.yaml"), text);
  await writeFile(join(dir, "metadata.yaml"), metadata());
  await copyFile(join(import.meta.dirname, "cluster-template.yaml"), join(dir, "cluster-template.yaml"));
  return dir;
}
