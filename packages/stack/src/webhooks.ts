import { admissionPolicies, crds, crdsWith, webhookConfigurations, webhookPaths, webhookTls } from "@ingot/api";
import type { ClientConfig } from "@ingot/api";
import { type Client, namespaces, secretData, secrets } from "@ingot/kube";
import type { LocalKubernetes } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import type { Flags } from "./options.ts";
import { applyAll } from "./rbac.ts";

/**
 * The controller would make this itself, but its first write of each CRD's bundle would end the watches of services
 * that have only just started, and conversion would begin some time after the stack is ready.
 */
async function caBundleFor(kube: Client, controller: Flags): Promise<string | undefined> {
  const metadata = { namespace: String(controller.namespace), name: webhookTls.secretName };
  const existing = await kube.get(secrets, metadata);
  if (existing) return existing.data?.["tls.crt"];
  const hosts = [`${controller["webhook-service"]}.${metadata.namespace}.svc`, "127.0.0.1"];
  const { cert, key } = await createTlsIdentity({ commonName: webhookTls.commonName, hosts });
  const data = secretData({ "tls.crt": cert, "tls.key": key });
  await kube.apply(namespaces, { metadata: { name: metadata.namespace } });
  await kube.create(secrets, { metadata, type: "kubernetes.io/tls", data });
  return data["tls.crt"];
}

/** Installs the CRDs and admission rules as the chart does, but leading by URL to a controller that has these flags. */
export async function installKinds(kubernetes: LocalKubernetes, kube: Client, controller: Flags): Promise<void> {
  const serves = Boolean(controller["webhook-service"]);
  const caBundle = serves ? await caBundleFor(kube, controller) : undefined;
  const at = (path: string): ClientConfig => ({
    url: `https://127.0.0.1:${controller["webhook-port"]}${path}`,
    caBundle,
  });
  const items = [...admissionPolicies, ...(serves ? webhookConfigurations(at) : [])];
  await Promise.all([
    kubernetes.applyCrds(serves ? crdsWith(at(webhookPaths.convert)) : crds),
    applyAll(kubernetes, items),
  ]);
}
