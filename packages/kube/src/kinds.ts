import type { Kind, KubeObject, Taint } from "@ingot/api";

export interface Secret extends KubeObject {
  type?: string;
  immutable?: boolean;
  /** Base64: use `secretText`, `secretBytes` and `secretData`. */
  data?: Record<string, string>;
}

export interface Namespace extends KubeObject {
  status?: { phase?: "Active" | "Terminating" };
}

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
  /** Base64 */
  binaryData?: Record<string, string>;
}

export interface Node extends KubeObject {
  spec?: { providerID?: string; unschedulable?: boolean; taints?: Taint[]; podCIDR?: string; podCIDRs?: string[] };
  status?: {
    conditions?: { type: string; status: string; message?: string; lastHeartbeatTime?: string }[];
    addresses?: { type: string; address: string }[];
  };
}

export interface Lease extends KubeObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    /** Made by `microTime`, as is `renewTime`. */
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

export interface KubeEvent extends KubeObject {
  involvedObject: { apiVersion: string; kind: string; name: string; namespace?: string; uid: string };
  type: "Normal" | "Warning";
  reason: string;
  message: string;
  count: number;
  firstTimestamp: string;
  lastTimestamp: string;
  source: { component: string };
}

export interface CustomResourceDefinition extends KubeObject {
  spec: { group: string; scope: string; names: { kind: string; plural: string }; versions: object[] };
  status?: { conditions?: { type: string; status: string }[] | null };
}

const core = { group: "", version: "v1" };

export const secrets: Kind<Secret> = { ...core, kind: "Secret", plural: "secrets", namespaced: true };
export const configMaps: Kind<ConfigMap> = { ...core, kind: "ConfigMap", plural: "configmaps", namespaced: true };
export const namespaces: Kind<Namespace> = { ...core, kind: "Namespace", plural: "namespaces", namespaced: false };
export const nodes: Kind<Node> = { ...core, kind: "Node", plural: "nodes", namespaced: false };
export const events: Kind<KubeEvent> = { ...core, kind: "Event", plural: "events", namespaced: true };

export const leases: Kind<Lease> = {
  group: "coordination.k8s.io",
  version: "v1",
  kind: "Lease",
  plural: "leases",
  namespaced: true,
};

export const customResourceDefinitions: Kind<CustomResourceDefinition> = {
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
  namespaced: false,
};

export function secretBytes(secret: Secret | undefined, key: string): Buffer | undefined {
  const data = secret?.data ?? {};
  return Object.hasOwn(data, key) ? Buffer.from(data[key] ?? "", "base64") : undefined;
}

export function secretText(secret: Secret | undefined, key: string): string | undefined {
  return secretBytes(secret, key)?.toString("utf8");
}

/** Encodes values as a Secret's `data`. */
export function secretData(values: Record<string, string | Uint8Array>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString("base64")]));
}

/** A time as the API server stores it: in whole seconds. */
export function timestamp(date = new Date()): string {
  return date.toISOString().replace(/\.\d+Z$/, "Z");
}

/** A Lease's times must have exactly six decimals. */
export function microTime(date = new Date()): string {
  return date.toISOString().replace("Z", "000Z");
}
