import { moveLabel } from "@ingot/api";
import { digestOf, isAlreadyExists, sameJson, type Secret, secretData, secrets } from "@ingot/kube";
import { clusterKeyOf } from "../context.ts";
import { hasAll } from "../keeper.ts";
import type { Pass } from "./pass.ts";

export type Files = Record<string, string>;

/** A Secret of the tenant's, in plain text. */
export interface Kept {
  name: string;
  files: Files;
}

interface Details {
  labels?: Record<string, string> | undefined;
  annotations?: Record<string, string>;
  /** Only for a new Secret: it cannot change. */
  type?: string | undefined;
}

const renewAnnotation = "ingot.dev/renew-at";
/** Covers what the files were made from, and the files, so that a change to either has them made again. */
const sealAnnotation = "ingot.dev/seal";

export function findSecret({ context, tenant }: Pass, name: string): Secret | undefined {
  return context.secrets.get({ namespace: tenant.metadata.namespace, name });
}

export function filesOf(secret: Secret | undefined): Files {
  const entries = Object.entries(secret?.data ?? {});
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, "base64").toString()]));
}

/** `seen` is what the files were decided on. If the Secret is no longer that, it is a conflict. */
export async function writeSecret(
  pass: Pass,
  name: string,
  seen: Secret | undefined,
  files: Files,
  details: Details = {},
): Promise<Kept> {
  const { kube } = pass.context;
  // The garbage collector must never be the one to remove a CA. clusterctl then goes by a label instead.
  const labels = { ...details.labels, ...(clusterKeyOf(pass.tenant) && moveLabel) };
  const { ownerReferences: _, ...metadata } = pass.metadata(name, { ...details, labels });
  const data = secretData(files);
  if (seen) {
    pass.requireOwn(seen);
    const dropped = Object.fromEntries(Object.keys(seen.data ?? {}).map((key) => [key, null]));
    if (!sameJson(seen.data ?? {}, data) || !hasAll(seen.metadata, metadata)) {
      await kube.patch(secrets, seen, { metadata, data: { ...dropped, ...data } }, { ifUnchanged: true });
    }
    return { name, files };
  }
  try {
    await kube.create(secrets, { metadata, data, type: details.type });
    return { name, files };
  } catch (error) {
    const present = isAlreadyExists(error) && (await kube.get(secrets, metadata));
    if (present) {
      pass.requireOwn(present);
      // The label brings it into the cache, and the next pass goes by what it holds.
      await kube.patch(secrets, present, { metadata: { labels: pass.selector } });
    }
    throw error;
  }
}

/** For keys that nothing could replace unnoticed: they are made only if one is missing. */
export async function keepKeys(pass: Pass, name: string, keys: string[], make: () => Files): Promise<Kept> {
  const seen = findSecret(pass, name);
  const files = filesOf(seen);
  return writeSecret(pass, name, seen, keys.every((key) => files[key]) ? files : make());
}

/** For certificates: they are made again when `inputs` change, when they are altered, and as they near their end. */
export async function keepIssued(pass: Pass, name: string, inputs: unknown, make: () => Files): Promise<Kept> {
  const { certificateLifetime } = pass.context.flags;
  const seen = findSecret(pass, name);
  const sealOf = (files: Files, renewAt: string): string => digestOf([inputs, certificateLifetime, files, renewAt]);
  let [files, renewAt] = [filesOf(seen), seen?.metadata.annotations?.[renewAnnotation] ?? ""];
  if (seen?.metadata.annotations?.[sealAnnotation] !== sealOf(files, renewAt) || Date.parse(renewAt) <= pass.now) {
    [files, renewAt] = [make(), new Date(pass.now + (2 / 3) * certificateLifetime).toISOString()];
  }
  pass.recheckIn(Date.parse(renewAt) - Date.now());
  const annotations = { [renewAnnotation]: renewAt, [sealAnnotation]: sealOf(files, renewAt) };
  return writeSecret(pass, name, seen, files, { annotations });
}
