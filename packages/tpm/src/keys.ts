import { createHash, createPublicKey, type KeyObject } from "node:crypto";
import { ALG, join, MalformedTpmData, Reader, sized, u16, u32 } from "./wire.ts";

const ATTRIBUTE = {
  fixedTpm: 0x2,
  fixedParent: 0x10,
  sensitiveDataOrigin: 0x20,
  userWithAuth: 0x40,
  adminWithPolicy: 0x80,
  noDictionaryLock: 0x400,
  restricted: 0x1_0000,
  decrypt: 0x2_0000,
  sign: 0x4_0000,
};
const NEVER_LEAVES = ATTRIBUTE.fixedTpm | ATTRIBUTE.fixedParent | ATTRIBUTE.sensitiveDataOrigin | ATTRIBUTE.restricted;
const P256 = 0x3;

/** PolicySecret(TPM_RH_ENDORSEMENT) */
const ENDORSEMENT_POLICY = Buffer.from("837197674484b3f81a90cc8d46a5d724fd52d76e06520b64f2a1da1b331469aa", "hex");

// Template L-1 of the TCG's EK Credential Profile, from which a TPM derives the key that its maker certified.
const endorsementHead = join(
  ...[u16(ALG.rsa), u16(ALG.sha256), u32(NEVER_LEAVES | ATTRIBUTE.adminWithPolicy | ATTRIBUTE.decrypt)],
  ...[sized(ENDORSEMENT_POLICY), u16(ALG.aes), u16(128), u16(ALG.cfb), u16(ALG.null), u16(2048), u32(0)],
);
export const endorsementTemplate = join(endorsementHead, sized(Buffer.alloc(256)));

// Being restricted, it signs nothing that looks like a quote unless the TPM made that itself.
const attestationHead = join(
  ...[u16(ALG.ecc), u16(ALG.sha256)],
  u32(NEVER_LEAVES | ATTRIBUTE.userWithAuth | ATTRIBUTE.noDictionaryLock | ATTRIBUTE.sign),
  ...[sized(), u16(ALG.null), u16(ALG.ecdsa), u16(ALG.sha256), u16(P256), u16(ALG.null)],
);
export const attestationTemplate = join(attestationHead, sized(), sized());

/** As a DER SubjectPublicKeyInfo. */
export function endorsementKeyIn(publicArea: Uint8Array): Buffer {
  const area = new Reader(publicArea);
  area.expect(endorsementHead, "it is not a standard endorsement key");
  const key = { kty: "RSA", n: area.sized().toString("base64url"), e: "AQAB" };
  return createPublicKey({ format: "jwk", key }).export({ type: "spki", format: "der" });
}

export function attestationKeyIn(publicArea: Uint8Array): KeyObject {
  const area = new Reader(publicArea);
  area.expect(attestationHead, "it is not a restricted P-256 signing key that cannot leave its TPM");
  const [x, y] = [area.scalar().toString("base64url"), area.scalar().toString("base64url")];
  if (area.rest().length > 0) throw new MalformedTpmData("it is too long");
  try {
    return createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  } catch {
    throw new MalformedTpmData("it is not on the curve P-256");
  }
}

/** What a TPM calls an object. It covers the key and its attributes. */
export const nameOf = (publicArea: Uint8Array): Buffer =>
  join(u16(ALG.sha256), createHash("sha256").update(publicArea).digest());
