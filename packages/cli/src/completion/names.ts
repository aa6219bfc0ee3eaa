import { environments, images, type Kind, type KubeObject, metalMachines, serverClaims } from "@ingot/api";
import { serverClasses, servers, subnets } from "@ingot/api";
import { namespaces } from "@ingot/kube";
import { namespaceOf, withCluster } from "../cluster.ts";

const kinds = { servers, serverClaims, metalMachines, serverClasses, images, environments, subnets, namespaces };

export type Listed = keyof typeof kinds;

const patienceMs = 10_000;

/** Only names, which the API server keeps free of all that a shell or a terminal would act on. None if it fails. */
export function namesOf(listed: Listed, flags: ReadonlyMap<string, string>): Promise<string[]> {
  const kind: Kind<KubeObject> = kinds[listed];
  const [kubeconfig, context, dir, namespace] = ["kubeconfig", "context", "dir", "namespace"].map((key) =>
    flags.get(key),
  );
  return withCluster({ kubeconfig, context, dir }, async (kube) => {
    const items = await kube.list(kind, {
      namespace: kind.namespaced ? namespaceOf(kube, { namespace }) : undefined,
      metadataOnly: true,
      mayBeStale: true,
      signal: AbortSignal.timeout(patienceMs),
    });
    return items.map(({ metadata }) => metadata.name);
  }).catch(() => []);
}
