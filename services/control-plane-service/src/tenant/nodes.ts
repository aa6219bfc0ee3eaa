import { type ServerClaim, serverClaims } from "@ingot/api";
import { sameJson } from "@ingot/kube";
import type { Pass } from "./pass.ts";

/** The claims that join the tenant. They are seldom needed, and many, so they are not cached. */
export async function claimsOf({ context, tenant }: Pass): Promise<ServerClaim[]> {
  const { namespace, name } = tenant.metadata;
  const all = await context.kube.list(serverClaims, { namespace });
  return all.filter(({ spec }) => sameJson(spec.node?.clusterRef, { kind: tenant.kind, name }));
}

export function listed(claims: ServerClaim[]): string {
  const names = claims.slice(0, 3).map(({ metadata }) => metadata.name);
  return names.join(", ") + (claims.length > names.length ? ` and ${claims.length - names.length} more` : "");
}
