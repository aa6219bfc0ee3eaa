import type { Kind, KubeObject } from "@ingot/api";
import { isNotFound } from "./errors.ts";
import type { Transport } from "./transport.ts";

interface Groups {
  groups?: { versions: { groupVersion: string }[] }[];
}

interface Resources {
  resources?: { name: string; kind: string; namespaced: boolean }[];
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf("/");
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

function discover<T>(transport: Transport, path: string): Promise<T> {
  return transport.json<T>({ method: "GET", what: `discover ${path}`, resource: "discovery", path });
}

export async function servedVersions(transport: Transport): Promise<string[]> {
  const { groups = [] } = await discover<Groups>(transport, "/apis");
  return ["v1", ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
}

export async function servedKinds(transport: Transport, apiVersion: string): Promise<Kind<KubeObject>[]> {
  // It can come from anyone's manifest, and must not be able to address anything else.
  if (!/^([a-z0-9][-a-z0-9.]{0,252}\/)?[a-z][-a-z0-9]{0,62}$/.test(apiVersion)) return [];
  const { group, version } = splitApiVersion(apiVersion);
  try {
    const { resources = [] } = await discover<Resources>(transport, `/${group ? "apis" : "api"}/${apiVersion}`);
    return resources
      .filter(({ name }) => !name.includes("/"))
      .map(({ name: plural, kind, namespaced }) => ({ group, version, kind, plural, namespaced }));
  } catch (error) {
    if (isNotFound(error)) return [];
    throw error;
  }
}
