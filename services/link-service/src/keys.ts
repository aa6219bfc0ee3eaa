import { createPrivateKey, createPublicKey, randomBytes } from "node:crypto";

/** RFC 8410's wrapping of a raw X25519 key, which is how node:crypto takes one. */
const pkcs8Prefix = Buffer.from("302e020100300506032b656e04220420", "hex");

/** 32 bytes in base64, in the one spelling that they have, so that equal keys are equal texts. Zeros mean "no key". */
export function isWireguardKey(text: string): boolean {
  const bytes = Buffer.from(text, "base64");
  return bytes.length === 32 && bytes.toString("base64") === text && bytes.some(Boolean);
}

/** X25519 clamps a private key when it uses it, so any 32 bytes are one. */
export const randomKey = (): string => randomBytes(32).toString("base64");

export function publicKeyOf(privateKey: string): string {
  const key = Buffer.concat([pkcs8Prefix, Buffer.from(privateKey, "base64")]);
  const spki = createPublicKey(createPrivateKey({ key, format: "der", type: "pkcs8" }));
  return spki.export({ format: "der", type: "spki" }).subarray(-32).toString("base64");
}
