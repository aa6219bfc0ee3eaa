import type { Kind, KubeObject, ObjectMeta } from "@ingot/api";
import { ApiError } from "./errors.ts";

export interface Ref {
  name: string;
  namespace?: string;
}

/** An object itself, a reference to it, or its key. */
export type Target<T extends KubeObject> = T | Ref | string;

type ChosenMeta = Pick<ObjectMeta, "name" | "namespace" | "labels" | "annotations" | "finalizers" | "ownerReferences">;

/** An object before the API server has seen it. */
export type Draft<T extends KubeObject> = Omit<T, "apiVersion" | "kind" | "metadata" | "status"> & {
  apiVersion?: string;
  kind?: string;
  metadata: ChosenMeta;
};

/** "namespace/name", or just the name of a cluster-scoped object. */
export function keyOf(object: KubeObject | Ref): string {
  const { name, namespace } = "metadata" in object ? object.metadata : object;
  return namespace ? `${namespace}/${name}` : name;
}

export function isObject<T extends KubeObject>(target: Target<T>): target is T {
  return typeof target !== "string" && "metadata" in target;
}

export function refOf(kind: Kind<KubeObject>, target: Target<KubeObject>): Ref {
  if (typeof target !== "string") {
    const { name, namespace } = isObject(target) ? target.metadata : target;
    return kind.namespaced ? { name, namespace } : { name };
  }
  const slash = kind.namespaced ? target.indexOf("/") : -1;
  return slash < 0 ? { name: target } : { namespace: target.slice(0, slash), name: target.slice(slash + 1) };
}

export function apiVersionOf({ group, version }: Kind<KubeObject>): string {
  return group ? `${group}/${version}` : version;
}

export function collectionPath(kind: Kind<KubeObject>, namespace?: string): string {
  const scope = kind.namespaced && namespace ? `/namespaces/${segment(namespace)}` : "";
  return `/${kind.group ? "apis" : "api"}/${apiVersionOf(kind)}${scope}/${kind.plural}`;
}

export function objectPath(kind: Kind<KubeObject>, { name, namespace }: Ref): string {
  if (kind.namespaced && !namespace) {
    throw new Error(`${kind.kind} ${JSON.stringify(name)} needs a namespace. Name it as "namespace/name".`);
  }
  return `${collectionPath(kind, namespace)}/${segment(name)}`;
}

/** Names can come from machines, and must not be able to address anything else. */
function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name) || name.length > 253 || !name.isWellFormed()) {
    throw new ApiError(404, "NotFound", `No object can be named ${JSON.stringify(name.slice(0, 253))}`);
  }
  return encodeURIComponent(name);
}

/** Gives list items the type fields they lack, and drops managedFields, often half of an object's size. */
export function tidy<T extends KubeObject>(kind: Kind<T>, object: T): T {
  const { managedFields: _, ...metadata }: ObjectMeta & { managedFields?: unknown } = object.metadata;
  return { ...object, apiVersion: apiVersionOf(kind), kind: kind.kind, metadata };
}

/** True of the answer to a write that took the last finalizer off an object being deleted. */
export function isFinalized({ metadata }: KubeObject): boolean {
  const { deletionGracePeriodSeconds } = metadata as { deletionGracePeriodSeconds?: number };
  return Boolean(metadata.deletionTimestamp) && deletionGracePeriodSeconds === 0 && !metadata.finalizers?.length;
}

export function hasFinalizer(object: KubeObject, finalizer: string): boolean {
  return object.metadata.finalizers?.includes(finalizer) ?? false;
}
