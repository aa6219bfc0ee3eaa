import { randomBytes } from "node:crypto";
import { z } from "zod";

export interface TokenKey {
  /** Public: every token names the key that signed it. */
  id: string;
  /** At least 32 random bytes, base64url. */
  secret: string;
}

/** The first key signs and all verify, so a key is rotated by putting a new one in front. */
export type KeyRing = TokenKey[];

const ringSchema = z
  .array(
    z.object({
      id: z.string().regex(/^[\w-]{1,16}$/, "must be 1 to 16 letters, digits, - or _"),
      secret: z.string().regex(/^[\w-]{43,172}$/, "must be 32 to 128 bytes in base64url"),
    }),
  )
  .min(1, "needs at least one key")
  .max(16, "holds at most 16 keys")
  .refine((keys) => new Set(keys.map(({ id }) => id)).size === keys.length, "has two keys with one id");

export function newTokenKey(): TokenKey {
  return { id: randomBytes(4).toString("hex"), secret: randomBytes(32).toString("base64url") };
}

/** Reads what `JSON.stringify(ring)` wrote. Its errors never quote the text, which is secret. */
export function parseKeyRing(text: string): KeyRing {
  const result = ringSchema.safeParse(parseJson(text));
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${["ring", ...path].join(".")} ${message}`);
  throw invalidRing(faults.join("; "));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw invalidRing("it is not JSON");
  }
}

function invalidRing(fault: string): Error {
  return new Error(`The token key ring is invalid: ${fault}. Write it as a JSON list of {"id", "secret"} objects.`);
}
