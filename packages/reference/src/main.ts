import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { folders, generatedFiles, root } from "./files.ts";

const files = await generatedFiles();
for (const folder of Object.values(folders)) await rm(join(root, folder), { recursive: true, force: true });
for (const [path, text] of files) {
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), text);
}
