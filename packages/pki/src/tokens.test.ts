import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { createHmac } from "node:crypto";
import { newTokenKey, parseKeyRing, signToken, TokenError, verifyToken, type Claims, type KeyRing } from "./tokens.ts";

const seed = 20_240_611;
const now = 1_800_000_000_000;
const key = { id: "k1", secret: Buffer.alloc(32, 7).toString("base64url") };
const ring = [key];
const config = { purpose: "config", server: "rack-1", uid: "u-1", allocation: "a-1" } as const;

const field = fc.string({ unit: "binary", maxLength: 30 });
const anyClaims: fc.Arbitrary<Claims> = fc.oneof(
  fc.record({ purpose: fc.constant("boot"), uuid: field, mac: field, allocation: field }),
  fc.record({ purpose: fc.constantFrom("session", "config"), server: field, uid: field, allocation: field }),
);

function verdict(token: string, { keys = ring as KeyRing, purpose = "config" as Claims["purpose"], at = now } = {}) {
  try {
    verifyToken(keys, token, purpose, at);
    return "accepted";
  } catch (error) {
    if (error instanceof TokenError) return error.reason;
    throw error;
  }
}

function signedByHand(payload: string): string {
  const body = `k1.${Buffer.from(payload).toString("base64url")}`;
  return `${body}.${createHmac("sha256", Buffer.alloc(32, 7)).update(`ingot-token-v1.${body}`).digest("base64url")}`;
}

describe("a token", () => {
  test("carries any claims intact, in characters that need no quoting", async () => {
    const property = fc.property(anyClaims, (claims) => {
      const token = signToken(ring, claims, 5000, now);
      expect(token).toMatch(/^[A-Za-z0-9._-]+$/);
      expect(verifyToken(ring, token, claims.purpose, now)).toEqual({ ...claims, expiresAt: now + 5000 });
    });
    await fc.assert(property, { seed });
  });

  test("keeps its format, so that tokens outlive an upgrade", () => {
    expect(signToken(ring, config, 1, now)).toBe(signedByHand('["config",1800000000001,"rack-1","u-1","a-1"]'));
  });

  test("is refused with any one character replaced by any other", () => {
    const token = signToken(ring, config, 5000, now);
    const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.=+/ \né";
    const verdicts = new Set<string>();
    for (let at = 0; at < token.length; at++) {
      for (const other of alphabet.replace(token[at], "")) {
        verdicts.add(verdict(token.slice(0, at) + other + token.slice(at + 1)));
      }
    }
    expect(verdicts).toEqual(new Set(["malformed", "signature"]));
  });

  test("is refused after any insertion or cut", async () => {
    const edit = fc.record({ at: fc.nat(), cut: fc.nat(8), insert: fc.string({ maxLength: 3 }) });
    const property = fc.property(anyClaims, edit, (claims, { at, cut, insert }) => {
      const token = signToken(ring, claims, 5000, now);
      const start = at % (token.length + 1);
      const altered = token.slice(0, start) + insert + token.slice(start + cut);
      fc.pre(altered !== token);
      expect(["malformed", "signature"]).toContain(verdict(altered, { purpose: claims.purpose }));
    });
    await fc.assert(property, { seed, numRuns: 1000 });
  });

  test.each([
    ["is good until its last millisecond", { at: now + 4999 }, "accepted"],
    ["expires on time", { at: now + 5000 }, "expired"],
    ["serves no other purpose", { purpose: "session" }, "purpose"],
    ["survives a rotation", { keys: [newTokenKey(), key] }, "accepted"],
    ["dies with its key", { keys: [newTokenKey()] }, "signature"],
    ["needs the secret, not just the id", { keys: [{ ...newTokenKey(), id: key.id }] }, "signature"],
    ["is refused by an empty ring", { keys: [] }, "signature"],
  ] as [string, Parameters<typeof verdict>[1], string][])("%s", (_, circumstances, expected) => {
    expect(verdict(signToken(ring, config, 5000, now), circumstances)).toBe(expected);
  });

  test("is signed by the ring's first key", () => {
    const newer = newTokenKey();
    expect(verdict(signToken([newer, key], config, 5000, now), { keys: [newer] })).toBe("accepted");
  });

  test.each([
    ["nothing", ""],
    ["a trailing newline", `${signToken(ring, config, 5000, now)}\n`],
    ["signed text that is not JSON", signedByHand("{")],
    ["signed JSON of another shape", signedByHand('["config","never","s","u","a"]')],
    ["more than 1024 characters", signedByHand(JSON.stringify(["config", now + 1, "s".repeat(800), "", ""]))],
  ])("is malformed if it is %s", (_, token) => {
    expect(verdict(token)).toBe("malformed");
  });

  test("is not issued if it could never be verified", () => {
    expect(() => signToken([], config, 5000)).toThrow("key ring is empty");
    expect(() => signToken(ring, config, NaN)).toThrow("finite");
    expect(() => signToken(ring, { ...config, server: "s".repeat(800) }, 5000)).toThrow("longer than 1024");
  });

  test("has room for the longest name that Kubernetes allows", () => {
    const claims = { ...config, server: "s".repeat(253), uid: "u".repeat(36), allocation: "a".repeat(36) };
    expect(verdict(signToken(ring, claims, 5000, now))).toBe("accepted");
  });
});

describe("a key ring", () => {
  test("survives being stored as JSON", () => {
    const keys = [newTokenKey(), newTokenKey()];
    expect(parseKeyRing(JSON.stringify(keys))).toEqual(keys);
  });

  test.each([
    ["not JSON", key.secret],
    ["at least one key", "[]"],
    ["expected array", JSON.stringify(key)],
    ["32 to 128 bytes", JSON.stringify([{ id: "k1", secret: key.secret.slice(0, 20) }])],
    ["1 to 16 letters", JSON.stringify([{ ...key, id: "a.b" }])],
    ["two keys with one id", JSON.stringify([key, key])],
    ["at most 16", JSON.stringify(Array.from({ length: 17 }, newTokenKey))],
  ])("is refused without quoting a secret: %s", (fault, text) => {
    expect(() => parseKeyRing(text)).toThrow(fault);
    expect(() => parseKeyRing(text)).not.toThrow(key.secret.slice(0, 8));
  });
});
