import type { Kind } from "@ingot/api";
import { ApiError, type Client } from "@ingot/kube";
import type { Claimant } from "@ingot/lifecycle";

/** For a read that is only a help. */
export async function unlessForbidden<T>(read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof ApiError && error.code === 403) return undefined;
    throw error;
  }
}

/** It points to a namesake in another namespace, and never takes that one instead. */
export async function noSuchClaim(
  kube: Client,
  kind: Kind<Claimant>,
  { namespace, name }: { namespace: string; name: string },
): Promise<Error> {
  const namesakes = { fieldSelector: `metadata.name=${name}`, metadataOnly: true };
  const [other] = (await unlessForbidden(kube.list(kind, namesakes))) ?? [];
  const advice = other
    ? `There is one in another: add -n ${other.metadata.namespace ?? ""}`
    : `List them with: kubectl get ${kind.plural} -A`;
  return new Error(`There is no ${kind.kind} "${name}" in namespace ${namespace}. ${advice}`);
}
