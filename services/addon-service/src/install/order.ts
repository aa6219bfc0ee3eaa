import { isCrd, isCustomResource, isNamespace, type Named } from "./objects.ts";

/** What pods are admitted by, run as, and mount. */
const early = [
  ...["PriorityClass", "RuntimeClass", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodDisruptionBudget"],
  ...["ServiceAccount", "Secret", "ConfigMap", "StorageClass", "PersistentVolume", "PersistentVolumeClaim"],
  ...["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service"],
];

/** These send requests to pods that are not running yet, and would refuse the rest of their own bundle. */
const late = ["APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

/** Other objects cannot be made until these are there. */
export const isFoundation = (object: Named): boolean => isCrd(object) || isNamespace(object);

function rankOf(object: Named): number {
  if (isFoundation(object)) return -1;
  if (isCustomResource(object)) return early.length + 1;
  if (late.includes(object.kind)) return early.length + 2;
  return early.includes(object.kind) ? early.indexOf(object.kind) : early.length;
}

/** The order in which to apply them. Those of one rank stay as they were written. */
export const inOrder = <T extends Named>(objects: readonly T[]): T[] =>
  objects.toSorted((a, b) => rankOf(a) - rankOf(b));
