import { createHash, type KeyObject, sign, verify } from "node:crypto";

export type ProvenMethod = "Attest" | "Join";

/** What agent-api sends when it calls a machine back. */
export const CALLBACK_BYTES = 32;

/** What a machine's evidence covers, and so binds to one nonce and one call. */
export function requestDigest(method: ProvenMethod, nonce: Uint8Array, request: Uint8Array): Buffer {
  const nonceDigest = createHash("sha256").update(nonce).digest();
  return createHash("sha256").update(`ingot-proof-v1 ${method} `).update(nonceDigest).update(request).digest();
}

const hashFor = (key: KeyObject): string | null => (key.asymmetricKeyType?.startsWith("ed") ? null : "sha256");

export const signWith = (key: KeyObject, ...parts: Uint8Array[]): Buffer =>
  sign(hashFor(key), Buffer.concat(parts), key);

export function isSignedBy(key: KeyObject, signature: Uint8Array, ...parts: Uint8Array[]): boolean {
  try {
    return verify(hashFor(key), Buffer.concat(parts), key, signature);
  } catch {
    return false;
  }
}
