import type { Extent } from "./extents.ts";

/** Contents by path, such as "boot/grub/grub.cfg". Short names are stored in upper case. */
export type Files = Readonly<Record<string, Extent>>;

export interface File {
  name: string;
  content: Extent;
}

export interface Folder {
  name: string;
  /** Undefined for the root. */
  parent: Folder | undefined;
  /** Sorted by name. */
  entries: (File | Folder)[];
}

export const isFolder = (entry: File | Folder): entry is Folder => "entries" in entry;

/** What a file system allows. */
export interface Names {
  file: RegExp;
  folder: RegExp;
  /** Ends the sentence "A name must be ...". */
  rule: string;
  keepsCase?: boolean;
}

/** ISO 9660 counts the root among its eight levels. */
const maxDepth = 8;

/** The folders level by level, the root first, and the files in the order given. */
export function treeOf(contents: Files, names: Names): { folders: Folder[]; files: File[] } {
  const root: Folder = { name: "", parent: undefined, entries: [] };
  const files = Object.entries(contents).map(([path, content]) => {
    const folderNames = (names.keepsCase ? path : path.toUpperCase()).split("/");
    const file = { name: folderNames.pop() ?? "", content };
    const refuse = (why: string): Error => new RangeError(`Cannot store ${JSON.stringify(path)}: ${why}.`);
    if (!names.file.test(file.name) || !folderNames.every((name) => names.folder.test(name))) {
      throw refuse(`a name must be ${names.rule}`);
    }
    if (folderNames.length >= maxDepth) throw refuse(`it may be at most ${maxDepth - 1} folders deep`);

    let parent = root;
    for (const name of folderNames) {
      const next = parent.entries.find((entry) => entry.name === name) ?? add(parent, { name, parent, entries: [] });
      if (!isFolder(next)) throw refuse(`${name} is a file`);
      parent = next;
    }
    if (parent.entries.some(({ name }) => name === file.name)) throw refuse("its name is taken");
    return add(parent, file);
  });

  const folders = [root];
  for (const { entries } of folders) folders.push(...entries.filter(isFolder));
  return { folders, files };
}

function add<T extends File | Folder>({ entries }: Folder, entry: T): T {
  entries.push(entry);
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  return entry;
}
