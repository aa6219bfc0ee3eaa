import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Stack } from "@ingot/stack";
import { parse } from "yaml";

/** The path of a kubeconfig that has this person's rights, and no others. */
export async function kubeconfigOfPerson(stack: Stack, person: Parameters<Stack["tokenFor"]>[0]): Promise<string> {
  const admin = parse(await readFile(stack.kubernetes.kubeconfig, "utf8")) as { users: { name: string }[] };
  const user = { token: await stack.tokenFor(person) };
  const path = join(stack.dir, `${person.name}.kubeconfig`);
  await writeFile(path, JSON.stringify({ ...admin, users: admin.users.map(({ name }) => ({ name, user })) }));
  return path;
}
