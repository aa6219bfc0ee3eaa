import { join } from "node:path/posix";
import { readYaml } from "@ingot/policy";
import { Obstacle } from "../obstacle.ts";
import { cleanPath } from "../sources/files.ts";
import type { Part } from "./inputs.ts";
import { kustomizationNames, objectsIn, parsing, placeOf } from "./manifests.ts";
import type { Job } from "./program.ts";
import { isMap } from "./variables.ts";

/** The fields that can name another kustomization. kustomize itself keeps single files inside their folder. */
const folderFields = ["resources", "bases", "components"];

/** Those that have the settings of built-in plugins, in place or in a file. These name files in turn. */
const pluginFields = ["generators", "transformers", "validators"];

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

  function isConfined(field: string, entry: string): boolean {
    const path = cleanPath(join(folder, entry));
    const isInside = !entry.startsWith("/") && !/^\.\.(\/|$)/.test(path) && !entry.includes("://");
    if (folderFields.includes(field)) return isInside && (part.files.has(path) || checkConfined(part, path, seen));
    if (!pluginFields.includes(field)) return false;
    // What a folder would build cannot be known here.
    const settings = entry.includes("\n") ? entry : isInside ? part.files.get(path) : undefined;
    return settings !== undefined && urlsIn("", objectsIn(settings, `${field} of ${where}`)).length === 0;
  }

  for (const [name, value] of Object.entries(isMap(kustomization) ? kustomization : {})) {
    // kustomize takes the names of fields in any case.
    const field = name.normalize("NFKC").toLowerCase();
    const entries = [...folderFields, ...pluginFields].includes(field) ? textsIn(value) : urlsIn(field, value);
    const stray = entries.find((entry) => !isConfined(field, entry));
    if (stray === undefined) continue;
    const what = part.confidential ? `an entry of ${name}` : JSON.stringify(stray.slice(0, 200));
    const fault = pluginFields.includes(field)
      ? "is not a file in that source, or names a URL"
      : "is not in that source";
    throw new Obstacle("SourceInvalid", `${where} names ${what}, which ${fault}. Nothing is fetched, so put it there.`);
  }
  return true;
}

/** The URLs among the single files that a field names. */
function urlsIn(field: string, value: unknown): string[] {
  if (/^(paths?|files|envs?|crds|configurations|patchesStrategicMerge|targetFilePath)$/iu.test(field)) {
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
