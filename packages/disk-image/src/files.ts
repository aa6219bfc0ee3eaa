/** A file system of an installed image. Paths start at its root, with a slash. */
export interface Files {
  /** Empty if there is no such folder. */
  list(folder: string): Promise<string[]>;
  /** Undefined if there is no such file, or it is too large to be a config. */
  text(path: string): Promise<string | undefined>;
  has(path: string): Promise<boolean>;
  read(path: string): AsyncIterable<Uint8Array>;
}
