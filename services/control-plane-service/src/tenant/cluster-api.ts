import { capiClusters, capiOwnerOf, capiVersions, clusterNameLabel, tenantControlPlanes } from "@ingot/api";
import { sameJson } from "@ingot/kube";
import { clusterKeyOf } from "../context.ts";
import { type Authority, capiSecretType } from "./authority.ts";
import type { Credentials } from "./credentials.ts";
import type { Exposure } from "./exposure.ts";
import type { Pass } from "./pass.ts";
import { type Files, findSecret, writeSecret } from "./secrets.ts";

/** A move creates the paused Cluster just before the tenant, so a miss in the cache proves nothing. */
export async function isClusterPaused({ context: { clusters, kube }, tenant }: Pass): Promise<boolean> {
  const key = clusterKeyOf(tenant);
  if (key === undefined) return false;
  let cluster = clusters.get(key);
  if (!cluster) clusters.lookAgain();
  for (const version of capiVersions) cluster ??= await kube.get(capiClusters(version), key);
  return cluster?.spec?.paused === true;
}

/** What Cluster API's contract asks of a control plane, besides its status. It does nothing until a Cluster owns it. */
export async function serveClusterApi(
  pass: Pass,
  authority: Authority,
  { admin }: Credentials,
  { endpoint }: Exposure,
): Promise<void> {
  const cluster = capiOwnerOf(pass.tenant, "Cluster")?.name;
  if (cluster === undefined) return;
  const publish = (suffix: string, files: Files): Promise<unknown> => {
    const name = `${cluster}-${suffix}`;
    return writeSecret(pass, name, findSecret(pass, name), files, {
      labels: { [clusterNameLabel]: cluster },
      type: capiSecretType,
    });
  };
  await publish("kubeconfig", { value: admin.files["admin.conf"] ?? "" });
  if (cluster !== pass.name) await publish("ca", { "tls.crt": authority.bundle, "tls.key": authority.signer.key });
  if (sameJson(pass.tenant.spec.controlPlaneEndpoint, endpoint)) return;
  await pass.context.kube.patch(tenantControlPlanes, pass.tenant, { spec: { controlPlaneEndpoint: endpoint } });
}
