import type { Kind, KubeObject } from "@ingot/api";
import { type Client, customResourceDefinitions, namespaces } from "@ingot/kube";
import type { Deletion } from "@ingot/lifecycle";

export async function isCrdDeleted(kube: Client, { plural, group }: Kind<KubeObject>): Promise<boolean> {
  const crd = await kube.get(customResourceDefinitions, `${plural}.${group}`);
  return !crd || !!crd.metadata.deletionTimestamp;
}

/** What tells a deliberate deletion from one that only followed from another. */
export async function circumstances(kube: Client, kind: Kind<KubeObject>, { metadata }: KubeObject): Promise<Deletion> {
  const [namespace, crdDeleted] = await Promise.all([
    kube.get(namespaces, metadata.namespace ?? ""),
    isCrdDeleted(kube, kind),
  ]);
  return { namespaceDeleted: !namespace || !!namespace.metadata.deletionTimestamp, crdDeleted };
}
