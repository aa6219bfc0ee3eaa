import { serverClasses } from "@ingot/api";
import type { Policy } from "@ingot/lifecycle";
import type { Context } from "../context.ts";

export function cachedPolicy({ policy, classes, releaseLimit }: Context): Policy {
  return { ...policy, classes: [...classes.values()], releaseSlotInMs: releaseLimit?.slotInMs(Date.now()) };
}

/**
 * For ordering a wipe: a class that keeps a disk may have been applied a moment before the Server was accepted.
 * A class lists all its members, so only those that the cache is behind on are read whole.
 */
export async function freshPolicy(context: Context): Promise<Policy> {
  const { kube, classes } = context;
  const listed = await kube.listMetadataShared(serverClasses);
  const current = await Promise.all(
    listed.map(async ({ metadata: { name, uid, generation } }) => {
      const cached = classes.get(name);
      const isCurrent = cached && cached.metadata.uid === uid && cached.metadata.generation === generation;
      return isCurrent ? cached : kube.getShared(serverClasses, name);
    }),
  );
  return { ...cachedPolicy(context), classes: current.filter((each) => each !== undefined) };
}
