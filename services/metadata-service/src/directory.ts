import { type Server, servers } from "@ingot/api";
import type { Cache, Client } from "@ingot/kube";
import { parseUuid, uuidKey } from "@ingot/lifecycle";

/** Every Server, so that a request without a valid token can be turned away without a call to Kubernetes. */
export type Directory = Cache<Server, "uuid">;

/** Unlike `uuidKey`, it keeps a placeholder UUID and a name that is no UUID: Sidero serves a machine by either. */
export const lookupKey = (uuid: string): string => uuidKey(uuid) || uuid.toLowerCase();

/** A twin's name is derived, so the name counts only for a Server that states no UUID. */
export function lookupKeyOf({ spec, metadata }: Server): string {
  return lookupKey(parseUuid(spec.hardware?.system?.uuid ?? "") ?? metadata.name);
}

export function directoryOf(kube: Client): Directory {
  return kube.cache(servers, { indexes: { uuid: (server) => [lookupKeyOf(server)] } });
}
