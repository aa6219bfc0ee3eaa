import { constants, createCipheriv, createHmac, type KeyObject, publicEncrypt, randomBytes } from "node:crypto";
import { nameOf } from "./keys.ts";
import { join, sized, u32 } from "./wire.ts";

const label = (text: string): Buffer => Buffer.from(`${text}\0`);

/** KDFa with SHA-256, for up to 256 bits. */
function derive(seed: Buffer, use: string, context: Buffer, bits: number): Buffer {
  const block = createHmac("sha256", seed).update(join(u32(1), label(use), context, u32(bits)));
  return block.digest().subarray(0, bits / 8);
}

/**
 * TPM2_MakeCredential, which needs no TPM. Only the one that has this endorsement key can recover `secret`, and it does
 * so only while it also holds that attestation key.
 */
export function makeCredential(
  endorsementKey: KeyObject,
  attestationKey: Uint8Array,
  secret: Uint8Array,
): { credential: Buffer; seed: Buffer } {
  const [seed, name] = [randomBytes(32), nameOf(attestationKey)];
  const cipher = createCipheriv("aes-128-cfb", derive(seed, "STORAGE", name, 128), Buffer.alloc(16));
  const encrypted = join(cipher.update(sized(secret)), cipher.final());
  const integrity = createHmac("sha256", derive(seed, "INTEGRITY", join(), 256)).update(join(encrypted, name));
  const oaep = { padding: constants.RSA_PKCS1_OAEP_PADDING, oaepHash: "sha256", oaepLabel: label("IDENTITY") };
  return {
    credential: join(sized(integrity.digest()), encrypted),
    seed: publicEncrypt({ key: endorsementKey, ...oaep }, seed),
  };
}
