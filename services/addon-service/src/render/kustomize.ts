import { join } from "node:path/posix";
import { readYaml } from "@ingot/policy";
import { Obstacle } from "../obstacle.ts";
import { cleanPath } from "../sources/files.ts";
import type { Part } from "./inputs.ts";
import { kustomizationNames, parsing, placeOf } from "./manifests.ts";
import type { Job } from "./program.ts";
import { isMap } from "./variables.ts";

/** The fields that can name another kustomization. kustomize itself keeps single files inside their folder. */
const folderFields = ["resources", "bases", "components", "generators", "transformers", "validators"];

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** kustomize would clone or download what is not there, which no digest covers, and would climb out of its folder. */
function checkConfined(part: Part, folder: string, seen: Set<string>): boolean {
  const file = kustomizationNames.map((name) => cleanPath(`${folder}/${name}`)).find((name) => part.files.has(name));
  if (file === undefined || seen.has(file)) return file !== undefined;
  seen.add(file);
  const where = placeOf(part, file);
  const kustomization = parsing(where, () => readYaml(part.files.get(file) ?? ""));

  // kustomize takes the names of fields in any case.
  for (const [field, value] of Object.entries(isMap(kustomization) ? kustomization : {})) {
    const namesFolders = folderFields.includes(field.toLowerCase());
    for (const entry of namesFolders ? textsIn(value) : urlsIn(field, value)) {
      // A transformer or patch can be written in place.
      if (entry.includes("\n")) continue;
      const path = cleanPath(join(folder, entry));
      const isInside = !entry.startsWith("/") && !/^\.\.(\/|$)/.test(path) && !entry.includes("://");
      if (isInside && (!namesFolders || part.files.has(path) || checkConfined(part, path, seen))) continue;
      const what = part.confidential ? `an entry of ${field}` : JSON.stringify(entry);
      throw new Obstacle(
        "SourceInvalid",
        `${where} names ${what}, which is not in that source. Nothing is fetched, so put it there.`,
      );
    }
  }
  return true;
}

/** The URLs among the single files that a field names. */
function urlsIn(field: string, value: unknown): string[] {
  if (/^(path|files|envs?|crds|configurations|patchesStrategicMerge)$/i.test(field)) {
    return textsIn(value).filter((text) => /^([^=\s]*=)?https?:\/\//i.test(text));
  }
  if (Array.isArray(value)) return value.flatMap((each) => urlsIn("", each));
  return isMap(value) ? Object.entries(value).flatMap(([key, each]) => urlsIn(key, each)) : [];
}

export function kustomizeJob(part: Part): Pick<Job, "args" | "files"> {
  if (!checkConfined(part, part.path, new Set())) {
    throw new Obstacle(
      "SourceInvalid",
      `${placeOf(part, part.path)} has no kustomization.yaml. Set path to its folder.`,
    );
  }
  return {
    files: [...part.files].map(([name, content]) => [`source/${name}`, content]),
    args: ["build", `./source/${part.path}`],
  };
}
