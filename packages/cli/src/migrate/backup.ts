import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, readFile, rm, stat, writeFile } from "node:fs/promises";
import { metalClusters, metalMachineTemplates, type KubeObject } from "@ingot/api";
import { messageOf, secrets, type Client } from "@ingot/kube";
import { z } from "zod";
import { listIfServed } from "../cluster.ts";
import type { Survey } from "./survey.ts";

const maxBytes = 256 * 2 ** 20;

const strings = z.record(z.string(), z.string()).optional();
const savedObject = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({
    name: z.string(),
    namespace: z.string().optional(),
    uid: z.string(),
    labels: strings,
    annotations: strings,
  }),
});
const backupFile = z.object({ kind: z.literal("List"), items: z.array(savedObject) });

export type SavedObject = z.infer<typeof savedObject>;

export async function readBackup(path: string): Promise<SavedObject[]> {
  let text: string;
  try {
    if ((await stat(path)).size > maxBytes) throw new Error("it is larger than 256 MiB");
    text = await readFile(path, "utf8");
  } catch (cause) {
    throw new Error(`Cannot read the backup ${path}: ${messageOf(cause)}. Name another with --backup.`, { cause });
  }
  try {
    return backupFile.parse(JSON.parse(text)).items;
  } catch {
    // The parser would quote the file, which holds passwords.
    throw new Error(`${path} is no backup made by "ingot migrate sidero". Name another file with --backup.`);
  }
}

/**
 * Whether the file is the backup of an earlier run of this take-over. That one is kept, since only it has Sidero's CRDs.
 * Fails if something else is there.
 */
export async function hasBackup(path: string, { crds, leftovers }: Survey): Promise<boolean> {
  if (!existsSync(path)) return false;
  const saved = new Set((await readBackup(path)).map(({ metadata }) => metadata.uid));
  const covers = ({ metadata }: KubeObject): boolean => saved.has(metadata.uid);
  if (crds.some(covers) && leftovers.every(covers)) return true;
  throw new Error(
    `${path} is the backup of another take-over, and is never overwritten. Name a new file with --backup.`,
  );
}

async function secretsOf(kube: Client, { servers }: Survey): Promise<KubeObject[]> {
  const refs = servers.flatMap(({ spec: { bmc } }) =>
    [bmc?.userFrom, bmc?.passFrom, bmc?.tls?.caFrom].map((source) => source?.secretKeyRef),
  );
  const keys = refs.flatMap((ref) => (ref?.namespace && ref.name ? `${ref.namespace}/${ref.name}` : []));
  const found: KubeObject[] = [];
  for (const key of new Set(["default/siderolink", ...keys])) {
    const secret = await kube.get(secrets, key);
    if (secret) found.push(secret);
  }
  return found;
}

/** Saves all that Sidero kept, as a List that kubectl reads. The file appears whole or not at all. */
export async function writeBackup(kube: Client, path: string, survey: Survey): Promise<void> {
  const { crds, leftovers, manager, servers, bindings, classes, environments, metalMachines } = survey;
  const items = [
    ...[crds, leftovers, manager ?? [], servers, bindings, classes, environments, metalMachines].flat(),
    ...(await listIfServed(kube, metalClusters)),
    ...(await listIfServed(kube, metalMachineTemplates)),
    ...(await secretsOf(kube, survey)),
  ];
  const draft = `${path}.${randomUUID()}`;
  try {
    const text = `${JSON.stringify({ apiVersion: "v1", kind: "List", items })}\n`;
    await writeFile(draft, text, { mode: 0o600, flag: "wx", flush: true });
    await link(draft, path);
  } catch (cause) {
    throw new Error(
      `Cannot write the backup, so nothing was changed: ${messageOf(cause)}. Name another file with --backup.`,
      { cause },
    );
  } finally {
    await rm(draft, { force: true });
  }
}
