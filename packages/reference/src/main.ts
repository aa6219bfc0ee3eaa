import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { folders, generatedFiles, root } from "./files.ts";

const files = await generatedFiles();
for (const folder of Object.values(folders)) {
  await rm(join(root, folder), { recursive: true, force: true });
  await mkdir(join(root, folder), { recursive: true });
}
for (const [path, text] of files) await writeFile(join(root, path), text);
