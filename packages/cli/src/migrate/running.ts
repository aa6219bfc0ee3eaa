import { keyOf, leases, type Client, type Lease } from "@ingot/kube";
import { shellWord } from "../terminal.ts";
import { deployments, pods, type Deployment } from "./kinds.ts";

export interface Workload {
  labelSelector: string;
  namespaces: readonly string[];
  leasePrefix: string;
}

function isHeld({ spec }: Lease, now: number): boolean {
  if (!spec?.holderIdentity || !spec.renewTime) return false;
  return Date.parse(spec.renewTime) + (spec.leaseDurationSeconds ?? 15) * 1000 > now;
}

function howToStop({ metadata: { namespace = "", name } }: Deployment): string {
  return `kubectl -n ${shellWord(namespace)} scale deployment ${shellWord(name)} --replicas=0`;
}

/** One sentence for each sign that a controller runs, or is about to. Leases also show one that runs outside the cluster. */
export async function signsOfLife(kube: Client, workload: Workload): Promise<string[]> {
  const { labelSelector, leasePrefix } = workload;
  const signs = workload.namespaces.map(async (namespace) => {
    const [deployed, running, locks] = await Promise.all([
      kube.list(deployments, { namespace, labelSelector }),
      kube.list(pods, { namespace, labelSelector }),
      kube.list(leases, { namespace }),
    ]);
    return [
      ...deployed
        .filter(({ spec }) => spec.replicas !== 0)
        .map((deployment) => `Deployment ${keyOf(deployment)} is not scaled down: ${howToStop(deployment)}`),
      ...running
        .filter(({ status }) => status?.phase !== "Succeeded" && status?.phase !== "Failed")
        .map((pod) => `Pod ${keyOf(pod)} has not ended.`),
      ...locks
        .filter((lease) => lease.metadata.name.startsWith(leasePrefix) && isHeld(lease, Date.now()))
        .map((lease) => `Lease ${keyOf(lease)} is held. It lapses within a minute of its holder's end.`),
    ];
  });
  return (await Promise.all(signs)).flat();
}
