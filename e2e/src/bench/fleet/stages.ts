import type { Kind, KubeObject } from "@ingot/api";
import { serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import { events, secrets } from "@ingot/kube";

export const stageNames = ["Available", "Provisioned"] as const;
export type StageName = (typeof stageNames)[number];

/** What is written on the way, by the name that the audit log has for it. */
export const writtenKinds = new Map<string, Kind<KubeObject>>(
  [servers, serverBindings, serverClaims, serverClasses, secrets, events].map((kind) => [kind.plural, kind]),
);

/** Enough to keep the API server busy. More makes it no faster. */
const WRITERS = 32;

export async function byWriters<T>(items: Iterable<T>, write: (item: T) => Promise<unknown>): Promise<void> {
  const queue = Iterator.from(items);
  const writer = async (): Promise<void> => {
    for (let next = queue.next(); !next.done; next = queue.next()) await write(next.value);
  };
  await Promise.all(Array.from({ length: WRITERS }, writer));
}
