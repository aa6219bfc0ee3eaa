import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { lock } from "../lock.ts";
import { fetchMicromamba } from "./micromamba.ts";
import { onPath, runTool } from "./tools.ts";

/** Puts the programs of one conda-forge package into `dir`/bin. They must be statically linked, as Go's are. */
export async function fetchConda(name: string, version: string | undefined, dir: string): Promise<void> {
  const client = ["micromamba", "mamba", "conda"].flatMap(onPath)[0] ?? (await fetchMicromamba());
  const root = join(cacheDir(), "conda");
  const prefix = join(dir, "prefix");
  const spec = version ? `${name}==${version}` : name;
  const env = {
    MAMBA_ROOT_PREFIX: root,
    CONDA_PKGS_DIRS: join(root, "pkgs"),
    CONDA_REGISTER_ENVS: "false",
    MAMBA_REGISTER_ENVS: "false",
    XDG_CACHE_HOME: root,
  };
  await using _held = await lock(root);
  const args = ["create", "--yes", "--no-deps", "--override-channels", "-c", "conda-forge"];
  await runTool(client, [...args, "--prefix", prefix, spec], { env });
  await rename(join(prefix, "bin"), join(dir, "bin"));
  await rm(prefix, { recursive: true });
}
