import type { KubeObject } from "@ingot/api";

/** For caches that only tell of changes. An annotation can hold a copy of the whole object, a Secret's data included. */
export function identityOnly({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion, creationTimestamp } };
}
