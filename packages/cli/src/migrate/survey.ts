import { crds, environments, metalMachines, serverBindings, serverClasses, servers } from "@ingot/api";
import type { Environment, Kind, KubeObject, MetalMachine, Server, ServerBinding, ServerClass } from "@ingot/api";
import { ApiError, customResourceDefinitions, type Client } from "@ingot/kube";
import { listIfServed } from "../cluster.ts";
import { deployments, providers, webhookKinds, type Deployment, type LiveCrd } from "./kinds.ts";
import { signsOfLife } from "./running.ts";

const manager = "sidero-controller-manager";
const webhookServices = ["sidero-webhook-service", "caps-webhook-service"];

/** A Sidero installation, as it is now. */
export interface Survey {
  /** The CRDs that have the name of one of Ingot's. */
  crds: LiveCrd[];
  manager: Deployment | undefined;
  running: string[];
  /** Sidero's webhook configurations, and clusterctl's record of the provider. */
  leftovers: KubeObject[];
  servers: Server[];
  bindings: ServerBinding[];
  metalMachines: MetalMachine[];
  classes: ServerClass[];
  environments: Environment[];
}

export async function liveCrds(kube: Client): Promise<LiveCrd[]> {
  const found = await Promise.all(crds.map(({ metadata }) => kube.get(customResourceDefinitions, metadata.name)));
  return found.filter((crd) => crd !== undefined);
}

export const convertsWithSidero = ({ spec }: LiveCrd): boolean =>
  webhookServices.includes(spec.conversion?.webhook?.clientConfig?.service?.name ?? "");

export const rewriteAdvice = (resource: string): string =>
  `While Sidero runs, store them again: kubectl get ${resource} -A -o json | kubectl replace -f -`;

async function listObjects<T extends KubeObject>(kube: Client, kind: Kind<T>): Promise<T[]> {
  try {
    return await listIfServed(kube, kind);
  } catch (error) {
    if (!(error instanceof ApiError) || !/conversion webhook|storage is \(re\)initializing/.test(error.message))
      throw error;
    const cause = `Cannot read the ${kind.plural}: some may be stored in an old version, which only Sidero's webhook converts.`;
    throw new Error(`${cause} ${rewriteAdvice(`${kind.plural}.${kind.group}`)}`, { cause: error });
  }
}

/** The chart's kubeVersion. Helm would refuse only once Sidero had been dismantled. */
const oldestMinor = 31;

export function checkVersion(version: string): void {
  if (Number(/^v?1\.(\d+)/.exec(version)?.[1]) < oldestMinor) {
    throw new Error(
      `This cluster runs Kubernetes ${version}, and Ingot needs 1.${oldestMinor} or newer. Upgrade it first.`,
    );
  }
}

export async function survey(kube: Client): Promise<Survey> {
  checkVersion(await kube.serverVersion());
  const found = await liveCrds(kube);
  if (!found.some(({ spec }) => spec.group === servers.group)) {
    throw new Error(`This cluster has no CRD of ${servers.group}, so no Sidero. Check --kubeconfig and --context.`);
  }
  const managers = await kube.list(deployments, { labelSelector: `control-plane=${manager}` });
  // Other providers call themselves "caps" too, so that name counts only where Sidero is.
  const homes = new Set([
    "sidero-system",
    ...managers.flatMap(({ metadata }) => metadata.namespace ?? []),
    ...found
      .filter(convertsWithSidero)
      .flatMap(({ spec }) => spec.conversion?.webhook?.clientConfig?.service?.namespace ?? []),
  ]);
  const hooks = (await Promise.all(webhookKinds.map((kind) => kube.list(kind)))).flat();
  return {
    crds: found,
    manager: managers[0],
    running: await signsOfLife(kube, {
      labelSelector: `control-plane in (${manager},caps-controller-manager)`,
      namespaces: [...homes],
      leasePrefix: "controller-leader-election-",
    }),
    leftovers: [
      ...hooks.filter(({ webhooks = [] }) =>
        webhooks.some(
          ({ clientConfig: { service } }) =>
            service && webhookServices.includes(service.name) && homes.has(service.namespace),
        ),
      ),
      ...(await listIfServed(kube, providers)).filter(({ providerName }) => providerName === "sidero"),
    ],
    servers: await listObjects(kube, servers),
    bindings: await listObjects(kube, serverBindings),
    metalMachines: await listObjects(kube, metalMachines),
    classes: await listObjects(kube, serverClasses),
    environments: await listObjects(kube, environments),
  };
}
