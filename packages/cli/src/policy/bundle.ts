import { realpath } from "node:fs/promises";
import { type Manifest, readManifests } from "@ingot/policy";
import { manifestFiles, readText } from "./files.ts";
import { type Problem, problemOf } from "./problem.ts";

export interface Placed {
  file: string;
  line: number;
  object: Manifest;
}

/** The objects that can be read, and why the rest cannot. An OpenAPI policy may lie among the manifests it checks. */
export async function readBundle(
  paths: string[],
  policies: string[],
): Promise<{ placed: Placed[]; problems: Problem[] }> {
  const seen = new Set(await Promise.all(policies.map((file) => realpath(file).catch(() => ""))));
  const placed: Placed[] = [];
  const problems: Problem[] = [];
  for (const path of paths) {
    const files = await manifestFiles(path, seen).catch((error: unknown) => void problems.push(problemOf(path, error)));
    for (const each of files ?? []) {
      const file = each === "-" ? "(stdin)" : each;
      try {
        placed.push(...readManifests(await readText(each)).map((located) => ({ file, ...located })));
      } catch (error) {
        problems.push(problemOf(file, error));
      }
    }
  }
  if (placed.length === 0 && problems.length === 0) {
    problems.push({ message: `There are no objects in ${paths.join(", ")}. Give YAML or JSON manifests to check.` });
  }
  return { placed, problems };
}
