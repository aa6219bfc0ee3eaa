import type { z } from "zod";
import type { Kind, KubeObject } from "./object.ts";
import type { addonSpec, addonStatus } from "./schemas/addon/addon.ts";
import type { clusterAddonSpec, clusterAddonStatus } from "./schemas/addon/cluster-addon.ts";
import type { complianceSpec, complianceStatus } from "./schemas/addon/compliance.ts";

export { listedViolations, type PolicyViolation } from "./schemas/addon/cluster-addon.ts";
export { artifactKinds, type ClusterStanding, listedClusters, type SourceKind } from "./schemas/addon/parts.ts";

export interface Addon extends KubeObject {
  spec: z.infer<typeof addonSpec>;
  status?: z.infer<typeof addonStatus>;
}

export interface ClusterAddon extends KubeObject {
  spec: z.infer<typeof clusterAddonSpec>;
  status?: z.infer<typeof clusterAddonStatus>;
}

export interface AddonCompliance extends KubeObject {
  spec: z.infer<typeof complianceSpec>;
  status?: z.infer<typeof complianceStatus>;
}

const ingot = { group: "ingot.dev", version: "v1alpha1" };

export const addons: Kind<Addon> = { ...ingot, kind: "Addon", plural: "addons", namespaced: true };

export const clusterAddons: Kind<ClusterAddon> = {
  ...ingot,
  kind: "ClusterAddon",
  plural: "clusteraddons",
  namespaced: true,
};

export const addonCompliances: Kind<AddonCompliance> = {
  ...ingot,
  kind: "AddonCompliance",
  plural: "addoncompliances",
  namespaced: false,
};
