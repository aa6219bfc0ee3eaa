import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { buildSmbios, encodeUuid, parseSmbios, type Smbios } from "./index.ts";

const seeded = { seed: 20261225, numRuns: 300 };
const text = fc.string({ unit: fc.constantFrom(..."aZ9 -(é™"), maxLength: 12 }).map((value) => value.trim());
const strings = (...names: string[]) => Object.fromEntries(names.map((name) => [name, text]));
const around = (escape: number, max: number) =>
  fc.oneof(fc.nat(max), fc.integer({ min: escape - 2, max: Math.min(escape + 2, max) }));

const tables = fc.record({
  version: fc.record({ major: fc.constantFrom(2, 3), minor: fc.nat(8) }),
  bios: fc.record(strings("vendor", "version", "releaseDate")),
  system: fc.record({
    uuid: fc.uuid(),
    ...strings("manufacturer", "productName", "version", "serialNumber", "skuNumber", "family"),
  }),
  board: fc.record(strings("manufacturer", "productName", "version", "serialNumber")),
  firmwareComponents: fc.array(fc.record(strings("name", "version")), { maxLength: 2 }),
  processors: fc.array(
    fc.record({
      ...strings("socket", "manufacturer", "version", "serialNumber"),
      ...{ populated: fc.boolean(), maxSpeedMhz: fc.nat(0xffff), currentSpeedMhz: fc.nat(0xffff) },
      ...{ coreCount: around(0xff, 0xfffe), threadCount: around(0xff, 0xfffe) },
    }),
    { maxLength: 4 },
  ),
  memoryDevices: fc.array(
    fc
      .record({
        ...strings("locator", "manufacturer", "partNumber", "serialNumber"),
        ...{ populated: fc.boolean(), type: fc.constantFrom("", "DDR3", "DDR5", "HBM3") },
        sizeMb: fc.oneof(fc.constant(0), around(0x7fff, 2 ** 31 - 1)),
        ...{ speedMts: around(0xffff, 2 ** 31 - 1), configuredSpeedMts: around(0xffff, 2 ** 31 - 1) },
      })
      .map((device) => (device.populated ? device : { ...device, sizeMb: 0 })),
    { maxLength: 4 },
  ),
}) as unknown as fc.Arbitrary<Smbios>;

describe("for any table", () => {
  test("parsing gives back what was built, under an entry point whose checksum holds", async () => {
    await fc.assert(
      fc.property(tables, (table) => {
        const bytes = buildSmbios(table);
        expect(parseSmbios(bytes)).toEqual(table);
        const entry = bytes.subarray(0, table.version.major === 3 ? 24 : 31);
        expect(entry.reduce((sum, byte) => sum + byte, 0) % 256).toBe(0);
      }),
      seeded,
    );
  });

  test("a cut gives whole records from before it, and invents nothing", async () => {
    await fc.assert(
      fc.property(tables, fc.nat(), (table, at) => {
        const bytes = buildSmbios(table);
        const { system, processors, memoryDevices } = parseSmbios(bytes.subarray(0, at % bytes.length));
        expect([table.system, parseSmbios(new Uint8Array()).system]).toContainEqual(system);
        expect(processors).toEqual(table.processors.slice(0, processors.length));
        expect(memoryDevices).toEqual(table.memoryDevices.slice(0, memoryDevices.length));
      }),
      seeded,
    );
  });

  test("damage never throws, and never yields a malformed UUID or number", async () => {
    await fc.assert(
      fc.property(tables, fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1 }), (table, damage) => {
        const bytes = buildSmbios(table);
        for (const [at, value] of damage) bytes[at % bytes.length] = value;
        const { system, memoryDevices } = parseSmbios(bytes);
        expect(system.uuid).toMatch(/^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})?$/);
        const numbers = memoryDevices.flatMap(({ sizeMb, speedMts }) => [sizeMb, speedMts]);
        expect(numbers.filter((n) => !Number.isInteger(n) || n < 0 || n >= 2 ** 31)).toEqual([]);
      }),
      seeded,
    );
  });
});

// These spell out bytes, so that the parser is not only checked against its own builder.
function record(type: number, length: number, fields: Record<number, number[]>, ...values: string[]): Buffer {
  const bytes = Buffer.alloc(length);
  bytes.set([type, length]);
  for (const [offset, value] of Object.entries(fields)) bytes.set(value, Number(offset));
  return Buffer.concat([bytes, Buffer.from(`${values.join("\0")}\0\0`)]);
}
const entryPoint = (anchor: string, length: number, fields: Record<number, number>) =>
  Object.assign(Buffer.from(anchor.padEnd(length, "\0")), fields);
const system = record(1, 0x19, { 4: [1, 2, 9], 8: [...Array(16).keys()] }, " Acme ", "To Be Filled By O.E.M.");
const [swapped, straight] = ["03020100-0504-0706-0809-0a0b0c0d0e0f", "00010203-0405-0607-0809-0a0b0c0d0e0f"];

test.each([
  ["no entry point", Buffer.alloc(0), swapped],
  ["version 3.2", entryPoint("_SM3_", 24, { 6: 24, 7: 3, 8: 2 }), swapped],
  ["version 2.6", entryPoint("_SM_", 31, { 5: 31, 6: 2, 7: 6 }), swapped],
  ["version 2.5", entryPoint("_SM_", 31, { 5: 31, 6: 2, 7: 5 }), straight],
  ["version 2.3 written as 2.33", entryPoint("_SM_", 31, { 5: 31, 6: 2, 7: 33 }), straight],
  ["a legacy entry point", entryPoint("_DMI_", 15, { 14: 0x21 }), straight],
  ["a padded dump", entryPoint("_SM_", 32, { 5: 31, 6: 2, 7: 7, 24: 32 }), swapped],
])("reads the UUID after %s", (_, entry, uuid) => {
  expect(parseSmbios(Buffer.concat([entry, system])).system.uuid).toBe(uuid);
});

test("trims strings, and gives none for filler, a bad index or a field that the record is too old for", () => {
  expect(parseSmbios(system).system).toMatchObject({ manufacturer: "Acme", productName: "", version: "", family: "" });
});

test.each([
  ["an empty slot", { 0x0c: [0, 0] }, { populated: false, sizeMb: 0 }],
  ["an unknown size", { 0x0c: [0xff, 0xff] }, { populated: true, sizeMb: 0 }],
  ["a size in KB", { 0x0c: [0x00, 0x90] }, { populated: true, sizeMb: 4 }],
  ["an extended size", { 0x0c: [0xff, 0x7f], 0x1c: [0, 0, 2, 0x80] }, { sizeMb: 131072 }],
  ["an extended speed", { 0x15: [0xff, 0xff], 0x54: [0, 0, 1, 0] }, { speedMts: 65536 }],
  ["a type from the future", { 0x12: [0xf0] }, { type: "" }],
])("reads %s", (_, fields, expected) => {
  expect(parseSmbios(record(17, 0x5c, fields)).memoryDevices).toMatchObject([expected]);
});

test("reads core counts past 255 where the record has room for them", () => {
  const fields = { 0x23: [0xff], 0x25: [0xff] };
  const table = Buffer.concat([
    record(4, 0x30, { ...fields, 0x2a: [0x20, 1], 0x2e: [0x40, 2] }),
    record(4, 0x28, fields),
  ]);
  expect(parseSmbios(table).processors).toMatchObject([
    { coreCount: 288, threadCount: 576 },
    { coreCount: 255, threadCount: 255 },
  ]);
});

test("ignores what follows the end marker", () => {
  expect(parseSmbios(Buffer.concat([record(127, 4, {}), system])).system.uuid).toBe("");
});

test("refuses to build what a table cannot hold", () => {
  const table = parseSmbios(Buffer.concat([system, record(17, 0x5c, {})]));
  const memoryDevices = table.memoryDevices.map((device) => ({ ...device, type: "DDR9" }));
  expect(() => encodeUuid("nonsense", table.version)).toThrow("is not a UUID");
  expect(() => buildSmbios({ ...table, memoryDevices })).toThrow('no memory type "DDR9"');
  expect(() => buildSmbios({ ...table, bios: { ...table.bios, vendor: "a\0b" } })).toThrow("cannot contain a NUL");
});
