import type { Condition, Kind, KubeObject } from "@ingot/api";

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
}

export interface Widget extends KubeObject {
  spec?: { size?: number; colour?: string };
  status?: { phase?: string; power?: string; disks?: Record<string, { state?: string }>; conditions?: Condition[] };
}

export const configMaps: Kind<ConfigMap> = {
  group: "",
  version: "v1",
  kind: "ConfigMap",
  plural: "configmaps",
  namespaced: true,
};

export const widgets: Kind<Widget> = {
  group: "test.ingot.dev",
  version: "v1",
  kind: "Widget",
  plural: "widgets",
  namespaced: false,
};

const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const spec = { ...open, properties: { size: { type: "integer", minimum: 0 } } };

export const widgetCrd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.test.ingot.dev" },
  spec: {
    group: widgets.group,
    scope: "Cluster",
    names: { kind: widgets.kind, plural: widgets.plural },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", properties: { spec, status: open } } },
      },
    ],
  },
};
