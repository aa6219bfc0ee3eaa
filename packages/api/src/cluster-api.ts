import type { z } from "zod";
import type { Condition, Kind, KubeObject, OwnerReference } from "./object.ts";
import type * as schemas from "./schemas/cluster-api.ts";

export interface MetalCluster extends KubeObject {
  spec: z.infer<typeof schemas.metalClusterSpec>;
  status?: z.infer<typeof schemas.metalClusterStatus>;
}

export interface MetalMachine extends KubeObject {
  spec: z.infer<typeof schemas.metalMachineSpec>;
  status?: z.infer<typeof schemas.metalMachineStatus>;
}

export interface MetalMachineTemplate extends KubeObject {
  spec: z.infer<typeof schemas.metalMachineTemplateSpec>;
}

const infrastructure = { group: "infrastructure.cluster.x-k8s.io", version: "v1alpha3", namespaced: true };

export const metalClusters: Kind<MetalCluster> = { ...infrastructure, kind: "MetalCluster", plural: "metalclusters" };
export const metalMachines: Kind<MetalMachine> = { ...infrastructure, kind: "MetalMachine", plural: "metalmachines" };
export const metalMachineTemplates: Kind<MetalMachineTemplate> = {
  ...infrastructure,
  kind: "MetalMachineTemplate",
  plural: "metalmachinetemplates",
};

/** Cluster API's own kinds are not Ingot's to define. These are the fields that it reads, in either version. */
export interface CapiCluster extends KubeObject {
  spec?: {
    paused?: boolean;
    clusterNetwork?: { pods?: { cidrBlocks?: string[] }; services?: { cidrBlocks?: string[] }; serviceDomain?: string };
  };
  status?: {
    infrastructureReady?: boolean;
    initialization?: { infrastructureProvisioned?: boolean };
    conditions?: Condition[];
  };
}

export interface CapiMachine extends KubeObject {
  spec: { clusterName: string; bootstrap?: { dataSecretName?: string } };
}

export const capiGroup = "cluster.x-k8s.io";
/** Newest first. An installation serves one of them, or both. */
export const capiVersions = ["v1beta2", "v1beta1"] as const;
export const clusterNameLabel = "cluster.x-k8s.io/cluster-name";
/** On a workload cluster's Node: the name of its Server. */
export const nodeServerLabel = "metal.sidero.dev/uuid";

export function capiClusters(version: string): Kind<CapiCluster> {
  return { group: capiGroup, version, kind: "Cluster", plural: "clusters", namespaced: true };
}

export function capiMachines(version: string): Kind<CapiMachine> {
  return { group: capiGroup, version, kind: "Machine", plural: "machines", namespaced: true };
}

export function capiOwnerOf({ metadata }: KubeObject, kind: "Cluster" | "Machine"): OwnerReference | undefined {
  return metadata.ownerReferences?.find((each) => each.kind === kind && each.apiVersion.startsWith(`${capiGroup}/`));
}
