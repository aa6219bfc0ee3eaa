import { existsSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";

export interface Folder extends AsyncDisposable {
  path: string;
}

/** Makes a private temporary folder. Disposing of it removes it. */
export function tempDir(): Folder {
  const path = mkdtempSync(join(tmpdir(), "ingot-"));
  return { path, [Symbol.asyncDispose]: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) };
}

/** The folder `name` under `dir`, private and kept; a temporary one if there is no `dir`. */
export function stateDir(dir: string | undefined, name: string): Folder {
  if (dir === undefined) return tempDir();
  const path = join(dir, name);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return { path: realpathSync(path), [Symbol.asyncDispose]: () => Promise.resolve() };
}

/** Where downloads are kept: INGOT_CACHE_DIR, else the checkout's `.cache`, else the user's cache folder. */
export function cacheDir(): string {
  const chosen = setting("INGOT_CACHE_DIR");
  if (chosen) return chosen;
  const checkout = findCheckout();
  return checkout ? join(checkout, ".cache") : join(setting("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "ingot");
}

/** The path of a public data set under INGOT_PUBLIC_DATA (default: `shared/data` beside the checkout), if present. */
export function publicData(name: string): string | undefined {
  const checkout = findCheckout();
  const root = setting("INGOT_PUBLIC_DATA") ?? (checkout && join(checkout, "..", "shared", "data"));
  return root && existsSync(join(root, name)) ? join(root, name) : undefined;
}

function setting(variable: string): string | undefined {
  const value = process.env[variable];
  return value ? resolve(value) : undefined;
}

// Searches upwards, because this code runs both from its source and from bundles at other depths.
// An installed package belongs to no checkout, even one that happens to lie above it.
function findCheckout(): string | undefined {
  for (let dir = import.meta.dirname; dir !== dirname(dir) && basename(dir) !== "node_modules"; dir = dirname(dir)) {
    if (existsSync(join(dir, "packages", "local-cluster", "package.json"))) return dir;
  }
  return undefined;
}
