import { cp, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir } from "../folders.ts";
import { lock } from "../lock.ts";
import { fetchMicromamba } from "./micromamba.ts";
import { onPath, runTool } from "./tools.ts";

/** For programs that go into an image: their licences are put into `dir`/licenses. */
interface Shipping {
  /** Such as "linux-aarch64". */
  platform: string;
}

/** They are in the package, and are not installed with it. */
async function copyLicences(prefix: string, to: string): Promise<void> {
  const [record = ""] = (await readdir(join(prefix, "conda-meta"))).filter((file) => file.endsWith(".json"));
  const text = await readFile(join(prefix, "conda-meta", record), "utf8");
  const { extracted_package_dir: unpacked } = JSON.parse(text) as { extracted_package_dir: string };
  await cp(join(unpacked, "info/licenses"), to, { recursive: true });
}

/** Puts the programs of one conda-forge package into `dir`/bin. They must be statically linked, as Go's are. */
export async function fetchConda(
  name: string,
  version: string | undefined,
  dir: string,
  shipping?: Shipping,
): Promise<void> {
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
  if (shipping) args.push("--platform", shipping.platform);
  await runTool(client, [...args, "--prefix", prefix, spec], { env });
  await rename(join(prefix, "bin"), join(dir, "bin"));
  if (shipping) await copyLicences(prefix, join(dir, "licenses"));
  await rm(prefix, { recursive: true });
}
