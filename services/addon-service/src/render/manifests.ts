import { basename } from "node:path/posix";
import { type Manifest, ManifestError, maxManifestBytes, readManifests } from "@ingot/policy";
import { MIB } from "../memo.ts";
import { Obstacle } from "../obstacle.ts";
import { filesAt, type Source } from "../sources/files.ts";

export const kustomizationNames = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export function parsing<T>(where: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    throw new Obstacle("SourceInvalid", `${where}, line ${error.line}: ${error.message}`);
  }
}

export const objectsIn = (content: string | Buffer, where: string): Manifest[] =>
  parsing(where, () => readManifests(content)).map(({ object }) => object);

export const placeOf = ({ label }: Source, path: string): string => (path ? `${path} in ${label}` : label);

/** An empty source is far likelier a mistake than a wish to delete everything. */
export function someOf(objects: Manifest[], where: string): Manifest[] {
  if (objects.length > 0) return objects;
  throw new Obstacle("SourceEmpty", `${where} gives no object. To remove an add-on's objects, delete the Addon.`);
}

/** Gives a function that passes objects on, until there have been too many bytes of them in all. */
export function sizeLimit(): (objects: Manifest[]) => Manifest[] {
  let room = maxManifestBytes;
  return (objects) => {
    if ((room -= JSON.stringify(objects).length) >= 0) return objects;
    throw new Obstacle(
      "BundleTooLarge",
      `Its manifests come to more than ${maxManifestBytes / MIB} MiB. Split the Addon.`,
    );
  };
}

/** Every value of a ConfigMap or Secret counts. An archive holds other things too, so only its YAML and JSON do. */
export function readPlain(source: Source, path: string): Manifest[] {
  const isManifest = (name: string): boolean =>
    name === path ||
    source.keys.includes(name) ||
    (/\.(ya?ml|json)$/i.test(name) &&
      !/(^|\/)\./.test(name.slice(path.length)) &&
      !kustomizationNames.includes(basename(name)));
  const tally = sizeLimit();
  const objects = filesAt(source.files, path)
    .filter(([name]) => isManifest(name))
    .flatMap(([name, content]) => tally(objectsIn(content, placeOf(source, name))));
  return someOf(objects, placeOf(source, path));
}
