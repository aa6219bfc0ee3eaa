import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import type { KeyRing, TokenKey } from "./key-ring.ts";

type Purpose = "challenge" | "boot";

const saltBytes = 24;
const tagBytes = 16;
/** Each message has a key of its own, so the nonce need not vary. */
const nonce = Buffer.alloc(12);

const keyFor = ({ secret }: TokenKey, salt: Uint8Array, purpose: Purpose): Buffer =>
  Buffer.from(hkdfSync("sha256", Buffer.from(secret, "base64url"), salt, `ingot-sealed-v1.${purpose}`, 32));

/** For what one replica gives a machine to carry to another, and the machine may neither read nor change. */
export function seal([key]: KeyRing, purpose: Purpose, value: object): Buffer {
  if (!key) throw new Error("Cannot seal: the key ring is empty.");
  const salt = randomBytes(saltBytes);
  const cipher = createCipheriv("aes-256-gcm", keyFor(key, salt, purpose), nonce);
  return Buffer.concat([salt, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()]);
}

/** Undefined unless a key of the ring sealed just these bytes for this purpose. */
export function unseal(ring: KeyRing, purpose: Purpose, sealed: Uint8Array): unknown {
  if (sealed.length < saltBytes + tagBytes) return undefined;
  for (const key of ring) {
    const decipher = createDecipheriv("aes-256-gcm", keyFor(key, sealed.subarray(0, saltBytes), purpose), nonce);
    const text = decipher.setAuthTag(sealed.subarray(-tagBytes)).update(sealed.subarray(saltBytes, -tagBytes));
    try {
      return JSON.parse(Buffer.concat([text, decipher.final()]).toString());
    } catch {
      // It may be the next key's.
    }
  }
  return undefined;
}
