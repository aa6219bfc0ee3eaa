import { adminKubeconfigSecret, type TenantControlPlane, tenantControlPlanes } from "@ingot/api";
import { ApiError, type Client, findCondition, keyOf, secrets, secretText } from "@ingot/kube";
import { type ClusterOptions, withCluster } from "../cluster.ts";

export interface KubeconfigOptions extends ClusterOptions {
  namespace?: string;
}

async function find(kube: Client, name: string, namespace: string | undefined): Promise<TenantControlPlane> {
  const found = await kube
    .list(tenantControlPlanes, { namespace, fieldSelector: `metadata.name=${name}` })
    .catch((error: unknown) => {
      if (namespace || !(error instanceof ApiError) || error.code !== 403) throw error;
      throw new Error("You may not look in every namespace. Name the tenant's with -n.", { cause: error });
    });
  const [tenant] = found;
  if (!tenant)
    throw new Error(`There is no TenantControlPlane ${keyOf({ namespace, name })}. "kubectl get tcp -A" lists them.`);
  if (found.length > 1) throw new Error(`There are ${found.map(keyOf).join(" and ")}. Choose one with -n.`);
  return tenant;
}

export function printKubeconfig(name: string, options: KubeconfigOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const tenant = await find(kube, name, options.namespace);
    const secret =
      tenant.status?.kubeconfig && (await kube.get(secrets, { ...tenant.metadata, name: adminKubeconfigSecret(name) }));
    const kubeconfig = secretText(secret, "admin.conf");
    if (kubeconfig) return void process.stdout.write(kubeconfig);
    const why =
      findCondition(tenant.status?.conditions, "Ready")?.message ?? "Check that control-plane-service is installed.";
    throw new Error(`TenantControlPlane ${keyOf(tenant)} has no kubeconfig yet. ${why}`);
  });
}
