import type { Kind, KubeObject } from "@ingot/api";
import type { Draft } from "@ingot/kube";

/** An object of which only the metadata is read. */
export interface Opaque extends KubeObject {
  spec?: unknown;
}

export interface Deployment extends KubeObject {
  spec: { replicas: number; [field: string]: unknown };
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    readyReplicas?: number;
    availableReplicas?: number;
    conditions?: { type: string; status: string; message?: string }[];
  };
}

export interface Service extends KubeObject {
  spec: { clusterIP?: string | undefined; [field: string]: unknown };
  status?: { loadBalancer?: { ingress?: { ip?: string; hostname?: string }[] } };
}

/** What an object is to have, besides its kind. */
export type Manifest = Draft<KubeObject> & Record<string, unknown>;

function kindOf<T extends KubeObject = Opaque>(
  group: string,
  kind: string,
  plural: string,
  namespaced = true,
): Kind<T> {
  return { group, version: "v1", kind, plural, namespaced };
}

export const rbacGroup = "rbac.authorization.k8s.io";

export const deployments = kindOf<Deployment>("apps", "Deployment", "deployments");
export const services = kindOf<Service>("", "Service", "services");
export const ingresses = kindOf("networking.k8s.io", "Ingress", "ingresses");
export const daemonSets = kindOf("apps", "DaemonSet", "daemonsets");
export const endpoints = kindOf("", "Endpoints", "endpoints");
export const serviceAccounts = kindOf("", "ServiceAccount", "serviceaccounts");
export const roles = kindOf(rbacGroup, "Role", "roles");
export const roleBindings = kindOf(rbacGroup, "RoleBinding", "rolebindings");
export const clusterRoles = kindOf(rbacGroup, "ClusterRole", "clusterroles", false);
export const clusterRoleBindings = kindOf(rbacGroup, "ClusterRoleBinding", "clusterrolebindings", false);
