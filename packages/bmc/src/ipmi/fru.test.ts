import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { readProduct } from "./fru.ts";

const sealed = (bytes: number[]): number[] => [...bytes, -bytes.reduce((sum, byte) => sum + byte, 0) & 0xff];
const from = (bytes: number[]) => readProduct(async (at, length) => Buffer.from(bytes.slice(at, at + length)));

function device(fields: number[]): number[] {
  const area = [1, 8, 0, ...fields, ...Array(60).fill(0)].slice(0, 63);
  return [...sealed([1, 0, 0, 0, 1, 0, 0]), ...sealed(area)];
}

// "IPMI" in six-bit letters, no name, the part number "X1" and a blank, no version, and a serial in binary.
const sample = device([0x83, 0x29, 0xdc, 0xa6, 0xc0, 0xc3, 0x58, 0x31, 0x20, 0xc0, 0x02, 1, 2, 0xc1]);

test("packed text is read, and a part number stands in for a missing name", async () => {
  expect(await from(sample)).toEqual({ manufacturer: "IPMI", productName: "X1" });
});

test.each([
  ["a wrong checksum", sample.with(20, 0x59)],
  ["an area that is cut off", sample.slice(0, 40)],
  ["an erased device", Array(256).fill(0xff)],
  ["no device", []],
])("%s gives nothing", async (_, bytes) => {
  expect(await from(bytes)).toEqual({});
});

test("any fields give printable text or nothing", async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 60, size: "max" }), async (fields) =>
      Object.values(await from(device([...fields]))).every((text) => /^\P{C}+$/u.test(text)),
    ),
    { seed: 623, numRuns: 200 },
  );
});
