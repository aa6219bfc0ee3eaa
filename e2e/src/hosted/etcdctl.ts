import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findProgram, runTool, tempDir } from "@ingot/local-cluster";

/** Runs etcd's own client with a login that has the files ca.crt, tls.crt and tls.key. */
export async function etcdctl(endpoints: string[], login: Record<string, string>, ...args: string[]): Promise<string> {
  await using dir = tempDir();
  for (const [name, text] of Object.entries(login)) await writeFile(join(dir.path, name), text);
  const flags = [
    `--endpoints=${endpoints.map((each) => `https://${each}`).join()}`,
    "--cacert=ca.crt",
    "--cert=tls.crt",
    "--key=tls.key",
  ];
  return await runTool(await findProgram("etcdctl"), [...flags, "--command-timeout=30s", ...args], { cwd: dir.path });
}
