import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtempDisposable, readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { promisify } from "node:util";

/**
 * Builds the browser's files of the package in `dir`, if it has any, and gives them by their paths beside the program's
 * own bundle. Its dist is left alone, since that may be running.
 */
export async function bundleWeb(dir: string): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  if (!existsSync(join(dir, "web"))) return files;

  await using out = await mkdtempDisposable(join(tmpdir(), "ingot-web-"));
  const args = ["node_modules/vite/bin/vite.js", "build", "web", `--outDir=${join(out.path, "web")}`];
  await promisify(execFile)(process.execPath, args, { cwd: dir, env: { ...process.env, NODE_ENV: "production" } });

  for (const entry of await readdir(out.path, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(relative(out.path, path), await readFile(path));
  }
  return files;
}
