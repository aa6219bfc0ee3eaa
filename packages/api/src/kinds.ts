import type { z } from "zod";
import type { Kind, KubeObject } from "./object.ts";
import type { debuggingConfigurationSpec, debuggingConfigurationStatus } from "./schemas/debugging-configuration.ts";
import type { environmentSpec, environmentStatus } from "./schemas/environment.ts";
import type { imageSpec, imageStatus } from "./schemas/image.ts";
import type { managedClusterSpec, managedClusterStatus } from "./schemas/managed-cluster.ts";
import type { nodePoolSpec, nodePoolStatus } from "./schemas/node-pool.ts";
import type { serverSpec, serverStatus } from "./schemas/server.ts";
import type { serverBindingSpec, serverBindingStatus } from "./schemas/server-binding.ts";
import type { serverClaimSpec, serverClaimStatus } from "./schemas/server-claim.ts";
import type { serverClassSpec, serverClassStatus } from "./schemas/server-class.ts";
import type { subnetAddressSpec, subnetAddressStatus, subnetSpec, subnetStatus } from "./schemas/subnet.ts";

export type ServerStatus = z.infer<typeof serverStatus>;
export type ServerClaimStatus = z.infer<typeof serverClaimStatus>;

// Sidero's kinds may be stored with no spec at all. Their CRDs default it, so code can rely on one.

export interface Server extends KubeObject {
  spec: z.infer<typeof serverSpec>;
  status?: ServerStatus;
}

export interface ServerClass extends KubeObject {
  spec: z.infer<typeof serverClassSpec>;
  status?: z.infer<typeof serverClassStatus>;
}

export interface Environment extends KubeObject {
  spec: z.infer<typeof environmentSpec>;
  status?: z.infer<typeof environmentStatus>;
}

export interface Image extends KubeObject {
  spec: z.infer<typeof imageSpec>;
  status?: z.infer<typeof imageStatus>;
}

export interface ServerBinding extends KubeObject {
  spec: z.infer<typeof serverBindingSpec>;
  status?: z.infer<typeof serverBindingStatus>;
}

export interface ServerClaim extends KubeObject {
  spec: z.infer<typeof serverClaimSpec>;
  status?: ServerClaimStatus;
}

export interface DebuggingConfiguration extends KubeObject {
  spec: z.infer<typeof debuggingConfigurationSpec>;
  status?: z.infer<typeof debuggingConfigurationStatus>;
}

export interface Subnet extends KubeObject {
  spec: z.infer<typeof subnetSpec>;
  status?: z.infer<typeof subnetStatus>;
}

/** Named after its address, so creating it is the lock. */
export interface SubnetAddress extends KubeObject {
  spec: z.infer<typeof subnetAddressSpec>;
  status?: z.infer<typeof subnetAddressStatus>;
}

export interface ManagedCluster extends KubeObject {
  spec: z.infer<typeof managedClusterSpec>;
  status?: z.infer<typeof managedClusterStatus>;
}

export interface NodePool extends KubeObject {
  spec: z.infer<typeof nodePoolSpec>;
  status?: z.infer<typeof nodePoolStatus>;
}

const metal = { group: "metal.sidero.dev", version: "v1alpha2", namespaced: false };

export const servers: Kind<Server> = { ...metal, kind: "Server", plural: "servers" };
export const serverClasses: Kind<ServerClass> = { ...metal, kind: "ServerClass", plural: "serverclasses" };
export const environments: Kind<Environment> = { ...metal, kind: "Environment", plural: "environments" };

export const serverBindings: Kind<ServerBinding> = {
  group: "infrastructure.cluster.x-k8s.io",
  version: "v1alpha3",
  kind: "ServerBinding",
  plural: "serverbindings",
  namespaced: false,
};

export const serverClaims: Kind<ServerClaim> = {
  group: "ingot.dev",
  version: "v1alpha1",
  kind: "ServerClaim",
  plural: "serverclaims",
  namespaced: true,
};

export const debuggingConfigurations: Kind<DebuggingConfiguration> = {
  group: "ingot.dev",
  version: "v1alpha1",
  kind: "DebuggingConfiguration",
  plural: "debuggingconfigurations",
  namespaced: false,
};

const ingot = { group: "ingot.dev", version: "v1alpha1", namespaced: false };

export const images: Kind<Image> = { ...ingot, kind: "Image", plural: "images" };
export const subnets: Kind<Subnet> = { ...ingot, kind: "Subnet", plural: "subnets" };
export const subnetAddresses: Kind<SubnetAddress> = { ...ingot, kind: "SubnetAddress", plural: "subnetaddresses" };

const inNamespace = { ...ingot, namespaced: true };

export const managedClusters: Kind<ManagedCluster> = {
  ...inNamespace,
  kind: "ManagedCluster",
  plural: "managedclusters",
};
export const nodePools: Kind<NodePool> = { ...inNamespace, kind: "NodePool", plural: "nodepools" };
