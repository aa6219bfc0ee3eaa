import type { Kind, KubeObject } from "@ingot/api";

interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
}

export const configMaps: Kind<ConfigMap> = {
  group: "",
  version: "v1",
  kind: "ConfigMap",
  plural: "configmaps",
  namespaced: true,
};

/** The ConfigMap, in Ingot's namespace, that lets a kubeconfig alone lead tools to NATS. */
export const endpoints = { name: "ingot-endpoints", natsUrlKey: "natsUrl", natsAuthSecretKey: "natsAuthSecret" };

export const ingotNamespace = "ingot-system";
