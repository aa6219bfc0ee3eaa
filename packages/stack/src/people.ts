import type { LocalKubernetes } from "@ingot/local-cluster";
import { applyAll, longLivedToken, rbacGroup, readChartFile } from "./rbac.ts";

interface Rule {
  apiGroups: string[];
  resources: string[];
  resourceNames?: string[];
  verbs: string[];
}

type RoleName = "ingot-viewer" | "ingot-operator" | "ingot-bmc-logins";

/** Kubernetes has no object for a user, so a ServiceAccount stands in for one. */
export interface Person {
  name: string;
  /** Roles of the chart, whose rules hold in every namespace. */
  roles?: RoleName[];
  /** More rules that do. */
  rules?: Rule[];
}

const namespace = "ingot-people";

export async function tokenFor(kubernetes: LocalKubernetes, { name, roles = [], rules = [] }: Person): Promise<string> {
  const ofChart = (await readChartFile("controller/files/people.yaml")) as Record<RoleName, Rule[]>;
  const shared = { apiVersion: `${rbacGroup}/v1`, metadata: { name: `${namespace}-${name}` } };
  const roleRef = { apiGroup: rbacGroup, kind: "ClusterRole", name: shared.metadata.name };
  await applyAll(kubernetes, [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { namespace, name } },
    { ...shared, kind: "ClusterRole", rules: [...roles.flatMap((role) => ofChart[role]), ...rules] },
    { ...shared, kind: "ClusterRoleBinding", roleRef, subjects: [{ kind: "ServiceAccount", namespace, name }] },
  ]);
  return longLivedToken(kubernetes, namespace, name);
}
