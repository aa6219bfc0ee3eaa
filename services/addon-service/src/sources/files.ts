/** By path: relative, with no empty, . or .. part. */
export type Files = ReadonlyMap<string, Buffer>;

export interface Source {
  /** Such as "ConfigMap team/dns". */
  label: string;
  files: Files;
  /** Those of the files that are values of a ConfigMap or Secret, and came in no archive. */
  keys: string[];
  /** Of its contents. */
  digest: string;
  /** It is a Secret, so nothing may quote it. */
  confidential: boolean;
}

export const cleanPath = (path: string): string =>
  path
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join("/");

/** The file at the path, or all those in that folder, in order and by their whole paths. */
export function filesAt(files: Files, path = ""): [string, Buffer][] {
  const at = cleanPath(path);
  return [...files]
    .filter(([name]) => at === "" || name === at || name.startsWith(`${at}/`))
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
}

export const bytesOf = (files: Files): number =>
  [...files].reduce((sum, [name, content]) => sum + name.length + content.length, 0);
