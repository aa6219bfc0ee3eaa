import { mkdir, realpath } from "node:fs/promises";
import { messageOf } from "@ingot/kube";
import { tempDir, tryLock } from "@ingot/local-cluster";

/** Makes the folder and keeps other stacks out of it. Without `dir`, it is temporary. */
export async function takeDir(dir: string | undefined): Promise<{ path: string } & AsyncDisposable> {
  if (dir === undefined) return tempDir();
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new Error(`Cannot keep state in ${dir}: ${messageOf(cause)}. Choose a folder that you can write to.`, {
      cause,
    });
  }
  const path = await realpath(dir);
  const lock = await tryLock(`stack ${path}`);
  if (!lock) throw new Error(`Another stack is running in ${path}. Stop it, or choose another folder.`);
  return { path, [Symbol.asyncDispose]: () => lock[Symbol.asyncDispose]() };
}
