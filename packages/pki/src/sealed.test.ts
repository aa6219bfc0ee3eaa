import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { newTokenKey } from "./key-ring.ts";
import { seal, unseal } from "./sealed.ts";

const [key, newer] = [newTokenKey(), newTokenKey()];
const sealed = seal([key], "boot", { token: "precious" });

test("it opens with any key of the ring, for its own purpose only, and cannot be read without", () => {
  expect(unseal([newer, key], "boot", sealed)).toEqual({ token: "precious" });
  expect([unseal([newer], "boot", sealed), unseal([key], "challenge", sealed)]).toEqual([undefined, undefined]);
  expect(sealed.includes("precious")).toBe(false);
});

test("nothing opens that was changed or cut", () => {
  const property = fc.property(fc.nat(sealed.length - 1), fc.integer({ min: 1, max: 255 }), (at, bits) => {
    expect(unseal([key], "boot", sealed.with(at, sealed[at]! ^ bits))).toBeUndefined();
    expect(unseal([key], "boot", sealed.subarray(0, at))).toBeUndefined();
  });
  fc.assert(property, { seed: 8 });
});
