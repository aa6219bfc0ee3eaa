import type { ClientConfig, Kind, KubeObject } from "@ingot/api";
import {
  mutatingWebhookConfigurations,
  validatingWebhookConfigurations,
  type CustomResourceDefinition,
} from "@ingot/kube";

export interface LiveCrd extends CustomResourceDefinition {
  spec: CustomResourceDefinition["spec"] & {
    names: { categories?: string[] };
    conversion?: { webhook?: { clientConfig?: ClientConfig } };
  };
  status?: CustomResourceDefinition["status"] & { storedVersions?: string[] };
}

export interface Deployment extends KubeObject {
  spec: { replicas?: number; template: { spec: { hostNetwork?: boolean; containers: { args?: string[] }[] } } };
}

interface Pod extends KubeObject {
  status?: { phase?: string };
}

/** clusterctl's note that it installed a provider. */
export interface Provider extends KubeObject {
  providerName?: string;
}

export const deployments: Kind<Deployment> = {
  group: "apps",
  version: "v1",
  kind: "Deployment",
  plural: "deployments",
  namespaced: true,
};

export const pods: Kind<Pod> = { group: "", version: "v1", kind: "Pod", plural: "pods", namespaced: true };

export const providers: Kind<Provider> = {
  group: "clusterctl.cluster.x-k8s.io",
  version: "v1alpha3",
  kind: "Provider",
  plural: "providers",
  namespaced: true,
};

export const webhookKinds = [validatingWebhookConfigurations, mutatingWebhookConfigurations];

/** The kinds of the objects that a take-over deletes, and the way back makes again. */
const removableKinds: Kind<KubeObject>[] = [providers, ...webhookKinds];

export function removableKindOf(object: { kind: string }): Kind<KubeObject> | undefined {
  return removableKinds.find((each) => each.kind === object.kind);
}
