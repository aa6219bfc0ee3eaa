import type { Kind, KubeObject } from "@ingot/api";
import { systemNamespace } from "@ingot/clusters";
import { clusterRoleBindings, type Manifest, rbacGroup, roleBindings, roles, serviceAccounts } from "../kinds.ts";

/** An object that Ingot keeps in a tenant. */
export interface Wanted {
  kind: Kind<KubeObject>;
  manifest: Manifest;
}

/** Only objects with this label are watched, and only they are ever removed. */
export const keptLabel = "ingot.dev/kept";

interface Whereabouts {
  namespace?: string;
  labels?: Record<string, string>;
}

/** In kube-system unless it is told otherwise. */
export function wanted(
  kind: Kind<KubeObject>,
  name: string,
  body: object,
  { namespace = systemNamespace, labels }: Whereabouts = {},
): Wanted {
  const metadata = {
    name,
    namespace: kind.namespaced ? namespace : undefined,
    labels: { ...labels, [keptLabel]: "true" },
  };
  return { kind, manifest: { metadata, ...body } };
}

export const group = (name: string): object => ({ apiGroup: rbacGroup, kind: "Group", name });
export const user = (name: string): object => ({ apiGroup: rbacGroup, kind: "User", name });
export const account = (name: string): object => ({ kind: "ServiceAccount", name, namespace: systemNamespace });

export const serviceAccount = (name: string): Wanted => wanted(serviceAccounts, name, {});

export function binding(name: string, clusterRole: string, ...subjects: object[]): Wanted {
  return wanted(clusterRoleBindings, name, {
    roleRef: { apiGroup: rbacGroup, kind: "ClusterRole", name: clusterRole },
    subjects,
  });
}

/** Lets them read one ConfigMap. */
export function readers(name: string, configMap: string, subjects: object[], namespace = systemNamespace): Wanted[] {
  const rules = [{ apiGroups: [""], resources: ["configmaps"], resourceNames: [configMap], verbs: ["get"] }];
  return [
    wanted(roles, name, { rules }, { namespace }),
    wanted(roleBindings, name, { roleRef: { apiGroup: rbacGroup, kind: "Role", name }, subjects }, { namespace }),
  ];
}

export const critical = { key: "CriticalAddonsOnly", operator: "Exists" };

/** The spec of a Deployment or a DaemonSet whose pods are labelled k8s-app, as everyone expects of these. */
export function workload(app: string, pod: object, annotations?: Record<string, string>): object {
  const labels = { "k8s-app": app };
  const spec = { nodeSelector: { "kubernetes.io/os": "linux" }, ...pod };
  return { selector: { matchLabels: labels }, template: { metadata: { labels, annotations }, spec } };
}
