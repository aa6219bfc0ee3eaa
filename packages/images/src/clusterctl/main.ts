import { resolve } from "node:path";
import { writeClusterctlFiles } from "./files.ts";

const [repository, out, ...extra] = process.argv.slice(2);

try {
  if (!repository || !out || extra.length > 0)
    throw new Error("Give two arguments: the images' HOST/PATH, and a folder.");
  console.log(await writeClusterctlFiles(repository, resolve(out)));
} catch (error) {
  console.error(`clusterctl-files: ${(error as Error).message}`);
  process.exitCode = 1;
}
