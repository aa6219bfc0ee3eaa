import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { extname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { decodeText, type Language, maxManifestBytes, type Policy } from "@ingot/policy";

const yamlExtensions = [".yaml", ".yml", ".json"];

const extensionOf = (file: string): string => extname(file).toLowerCase();

/** Stops soon after the limit, which `decodeText` then reports. */
export async function readText(file: string): Promise<string> {
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of chunks) {
      yield chunk;
      if ((size += chunk.length) > maxManifestBytes) return;
    }
  }
  return decodeText(await buffer(bounded(file === "-" ? process.stdin : createReadStream(file))));
}

function languageOf(file: string): Language {
  const extension = extensionOf(file);
  if (extension === ".lua") return "lua";
  if (extension === ".cel") return "cel";
  if (yamlExtensions.includes(extension)) return "openapi";
  throw new Error(
    "The policy's language is not known. Give a file named .lua, .cel, or .yaml, .yml or .json for OpenAPI.",
  );
}

export const readPolicy = async (file: string): Promise<Policy> => ({
  language: languageOf(file),
  text: await readText(file),
});

/** The file itself, or a folder's YAML and JSON files in order of name. `seen` holds the real paths to pass over. */
export async function manifestFiles(path: string, seen: Set<string>, named = true): Promise<string[]> {
  const isManifest = named || yamlExtensions.includes(extensionOf(path));
  // What cannot be looked at is reported when it is read, under its own name.
  const isFolder = path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory();
  const real = path === "-" ? path : await realpath(path).catch(() => path);
  if (seen.has(real) || !(isFolder || isManifest)) return [];
  seen.add(real);
  if (!isFolder) return [path];
  const files: string[] = [];
  for (const name of (await readdir(path)).sort()) files.push(...(await manifestFiles(join(path, name), seen, false)));
  return files;
}
