import { createHmac, createSecretKey, type KeyObject, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import type { KeyRing, TokenKey } from "./key-ring.ts";

export { newTokenKey, parseKeyRing, type KeyRing, type TokenKey } from "./key-ring.ts";

/** Given to a machine that may not have a Server yet, so it names the hardware. */
export interface BootClaims {
  purpose: "boot";
  uuid: string;
  mac: string;
  allocation: string;
}

type ServerPurpose = "session" | "config" | "report";

/** A report token stays on an installed disk. Its `allocation` may be the id of one install, which is all that it can end. */
export interface ServerClaims<P extends ServerPurpose = ServerPurpose> {
  purpose: P;
  server: string;
  uid: string;
  allocation: string;
  /** The attestation terms that its bearer has met, if any. */
  attested?: string | undefined;
}

export type Claims = BootClaims | ServerClaims;

interface ClaimsByPurpose {
  boot: BootClaims;
  session: ServerClaims<"session">;
  config: ServerClaims<"config">;
  report: ServerClaims<"report">;
}

/** `expiresAt` is in milliseconds since the epoch. */
export type VerifiedClaims<P extends Claims["purpose"]> = ClaimsByPurpose[P] & { expiresAt: number };

const refusals = {
  malformed: "The token is malformed. Pass it on exactly as it was issued.",
  signature: "The token was not signed by a key of this installation. Boot the machine again for a new one.",
  expired: "The token has expired. Boot the machine again for a new one.",
  purpose: "The token was issued for another purpose.",
};

export class TokenError extends Error {
  override readonly name = "TokenError";
  readonly reason: keyof typeof refusals;

  constructor(reason: keyof typeof refusals) {
    super(refusals[reason]);
    this.reason = reason;
  }
}

const maxTokenLength = 1024;

// KEY_ID.PAYLOAD.SIGNATURE, in characters that need no quoting in a URL, an iPXE script or a kernel argument.
const tokenPattern = /^([\w-]{1,16})\.([\w-]+)\.([\w-]{43})$/;

// A list rather than an object: three tokens share one kernel command line of 2048 bytes.
const payloadSchema = z.tuple([
  z.enum(["boot", "session", "config", "report"]),
  z.number(),
  z.string(),
  z.string(),
  z.string(),
  z.string().optional(),
]);

export function signToken(ring: KeyRing, claims: Claims, ttlMs: number, now: number = Date.now()): string {
  const [key] = ring;
  if (!key) throw new Error("Cannot sign a token: the key ring is empty.");
  const expiresAt = now + ttlMs;
  if (!Number.isFinite(expiresAt)) throw new RangeError("Cannot sign a token: its lifetime must be a finite number.");

  const subject = claims.purpose === "boot" ? [claims.uuid, claims.mac] : [claims.server, claims.uid];
  const attested = claims.purpose !== "boot" && claims.attested ? [claims.attested] : [];
  const payload = JSON.stringify([claims.purpose, expiresAt, ...subject, claims.allocation, ...attested]);
  const encoded = Buffer.from(payload).toString("base64url");
  const token = `${key.id}.${encoded}.${signatureOf(key, encoded)}`;
  if (token.length > maxTokenLength) {
    throw new RangeError(`Cannot sign a token: its claims make it longer than ${maxTokenLength} characters.`);
  }
  return token;
}

/** Returns the claims of a genuine, unexpired token issued for `purpose`; throws `TokenError` for any other. */
export function verifyToken<P extends Claims["purpose"]>(
  ring: KeyRing,
  token: string,
  purpose: P,
  now: number = Date.now(),
): VerifiedClaims<P> {
  const [, keyId, encoded, signature] = (token.length <= maxTokenLength ? tokenPattern.exec(token) : null) ?? [];
  if (!encoded || !signature) throw new TokenError("malformed");

  // Compared as text: decoding would ignore the last character's spare bits and accept four spellings.
  const key = ring.find(({ id }) => id === keyId);
  if (!key || !timingSafeEqual(Buffer.from(signature), Buffer.from(signatureOf(key, encoded)))) {
    throw new TokenError("signature");
  }

  const { claims, expiresAt } = decode(encoded);
  if (claims.purpose !== purpose) throw new TokenError("purpose");
  if (!(now < expiresAt)) throw new TokenError("expired");
  return { ...(claims as ClaimsByPurpose[P]), expiresAt };
}

/** What a token says of itself, which anyone could have written. Undefined if it is malformed. */
export function unverifiedClaims(token: string): Claims | undefined {
  const encoded = token.length <= maxTokenLength ? tokenPattern.exec(token)?.[2] : undefined;
  try {
    return encoded ? decode(encoded).claims : undefined;
  } catch {
    return undefined;
  }
}

/** Node takes longer to accept a key as bytes than to sign with it. */
const prepared = new WeakMap<TokenKey, KeyObject>();

function signatureOf(key: TokenKey, encoded: string): string {
  let secret = prepared.get(key);
  if (!secret) prepared.set(key, (secret = createSecretKey(key.secret, "base64url")));
  return createHmac("sha256", secret).update(`ingot-token-v1.${key.id}.${encoded}`).digest("base64url");
}

function decode(encoded: string): { claims: Claims; expiresAt: number } {
  try {
    const payload: unknown = JSON.parse(Buffer.from(encoded, "base64url").toString());
    const [purpose, expiresAt, first, second, allocation, attested] = payloadSchema.parse(payload);
    return purpose === "boot"
      ? { claims: { purpose, uuid: first, mac: second, allocation }, expiresAt }
      : { claims: { purpose, server: first, uid: second, allocation, ...(attested && { attested }) }, expiresAt };
  } catch {
    throw new TokenError("malformed");
  }
}
