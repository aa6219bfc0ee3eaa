import type { ServerClaim } from "@ingot/api";
import { secretBytes, secrets } from "@ingot/kube";
import type { Claimant } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import type { Obstacle } from "./kind.ts";

/** The controller does not watch everybody's Secrets, so it looks again. */
const secretRecheckMs = 5000;

export async function checkSecret(
  { kube }: Context,
  { metadata }: Claimant,
  { name, key }: { name: string; key: string },
): Promise<Obstacle | undefined> {
  const secret = await kube.get(secrets, { namespace: metadata.namespace, name });
  if (secretBytes(secret, key)) return undefined;
  const message = secret
    ? `Secret ${name} has no key ${key}. Put the machine's config under that key.`
    : `There is no Secret ${name} in this namespace. Create it, with the machine's config under the key ${key}.`;
  return { reason: "ConfigMissing", message, recheckMs: secretRecheckMs };
}

/** A claim that names no Secret needs none. */
export async function checkConfig(context: Context, claim: ServerClaim): Promise<Obstacle | undefined> {
  return claim.spec.configSecretRef && checkSecret(context, claim, claim.spec.configSecretRef);
}
