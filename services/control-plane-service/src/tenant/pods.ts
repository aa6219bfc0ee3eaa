import { tenantLabel } from "@ingot/api";
import { pods } from "@ingot/clusters";
import { type Deployment, deployments } from "../kinds.ts";
import { versionOf } from "../programs.ts";
import type { Pass } from "./pass.ts";

/** A Deployment's status leaves out pods that are ending. One whose time is up is on a lost node, and is not counted. */
export async function countPods({ context, tenant, name }: Pass): Promise<{ all: number; ending: number }> {
  const found = await context.kube.list(pods, {
    namespace: tenant.metadata.namespace,
    labelSelector: `${tenantLabel}=${name}`,
  });
  const live = found.filter(
    ({ metadata: { deletionTimestamp }, status }) =>
      !["Failed", "Succeeded"].includes(status?.phase ?? "") && !(Date.parse(deletionTimestamp ?? "") < Date.now()),
  );
  return { all: live.length, ending: live.filter(({ metadata }) => metadata.deletionTimestamp).length };
}

export function deploymentOf(pass: Pass): Deployment | undefined {
  return pass.context.deployments.cache.get(pass.metadata(pass.name));
}

/** True once none is left. */
export async function stopPods(pass: Pass): Promise<boolean> {
  const deployment = deploymentOf(pass);
  if (deployment?.spec.replicas) await pass.context.kube.patch(deployments, deployment, { spec: { replicas: 0 } });
  return (await countPods(pass)).all === 0;
}

/** It has just the pods that its spec asks for, all available. */
export function isRolledOut({ metadata, spec, status = {} }: Deployment): boolean {
  const { observedGeneration = 0, replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
  const counts = [replicas, updatedReplicas, availableReplicas];
  return observedGeneration >= (metadata.generation ?? 0) && counts.every((count) => count === spec.replicas);
}

/** A Deployment stops counting a pod once it is ending, but it answers for a while longer, as the old version. */
export async function isOldVersionEnding(pass: Pass, deployment: Deployment): Promise<boolean> {
  const { spec, status } = pass.tenant;
  const isUpgrade = status?.version !== undefined && status.version !== versionOf(spec);
  return isUpgrade && isRolledOut(deployment) && (await countPods(pass)).ending > 0;
}
