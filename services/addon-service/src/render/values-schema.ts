import { isMap } from "./variables.ts";

function leadsOutside(schema: unknown): boolean {
  if (Array.isArray(schema)) return schema.some(leadsOutside);
  return Object.entries(isMap(schema) ? schema : {}).some(([key, value]) => {
    if (typeof value !== "string") return leadsOutside(value);
    if (key === "$schema") return !/^https?:\/\/json-schema\.org\//.test(value);
    return /^\$(ref|dynamicRef|recursiveRef)$/.test(key) && !value.startsWith("#");
  });
}

/** Helm would read any file, and fetch any URL, that a chart's schema refers to. A packed subchart could hide one. */
export function areSchemasConfined(files: readonly [string, Buffer][]): boolean {
  return files.every(([name, content]) => {
    if (name.endsWith(".tgz")) return false;
    try {
      return !name.endsWith("values.schema.json") || !leadsOutside(JSON.parse(content.toString()));
    } catch {
      return false;
    }
  });
}
