import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { decodeTftp, encodeTftp, TftpError, type TftpPacket } from "./codec.ts";

const seeded = { seed: 1350, numRuns: 1000 };
const word = fc.nat(0xffff);
const text = fc
  .array(fc.integer({ min: 1, max: 255 }), { maxLength: 40 })
  .map((codes) => String.fromCharCode(...codes));
const name = fc.stringMatching(/^[a-z]{1,12}$/);
const options = fc.array(fc.tuple(name, text), { maxLength: 5 }).map((entries) => new Map(entries));
const data = fc.uint8Array({ maxLength: 1500, size: "max" }).map((array) => Buffer.from(array));

const packets: fc.Arbitrary<TftpPacket> = fc.oneof(
  fc.record({ kind: fc.constantFrom("read", "write"), file: text, mode: name, options }),
  fc.record({ kind: fc.constant("data"), block: word, data }),
  fc.record({ kind: fc.constant("ack"), block: word }),
  fc.record({ kind: fc.constant("error"), code: word, message: text }),
  fc.record({ kind: fc.constant("optionAck"), options }),
);

test("a packet survives a round trip", async () => {
  await fc.assert(
    fc.property(packets, (packet) => {
      expect(decodeTftp(encodeTftp(packet))).toEqual({ ...packet });
    }),
    seeded,
  );
});

test("a mutated or cut packet is read, or refused with a TftpError", async () => {
  const outcomes = new Set<string>();
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  await fc.assert(
    fc.property(packets, edits, fc.nat(), (packet, changes, cut) => {
      const bytes = encodeTftp(packet);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      try {
        outcomes.add(decodeTftp(bytes.subarray(0, cut % (bytes.length + 1))).kind);
      } catch (error) {
        expect(error).toBeInstanceOf(TftpError);
        outcomes.add("refused");
      }
    }),
    seeded,
  );
  expect([...outcomes].sort()).toEqual(["ack", "data", "error", "optionAck", "read", "refused", "write"]);
});

test.each([
  ["upper case", "\0\x01snp.efi\0OCTET\0BLKSIZE\x001468\0"],
  ["padding", "\0\x01snp.efi\0octet\0blksize\x001468\0\0\0\0\0"],
  ["rubbish at the end", "\0\x01snp.efi\0octet\0blksize\x001468\0tsize\0\xff"],
])("reads a request with %s", (_, wire) => {
  expect(decodeTftp(Buffer.from(wire, "latin1"))).toEqual({
    kind: "read",
    file: "snp.efi",
    mode: "octet",
    options: new Map([["blksize", "1468"]]),
  });
});

test.each([
  ["cut off", "\0\x01snp.efi\0oct"],
  ["over 512 bytes", `\0\x01${"a".repeat(510)}\0octet\0`],
])("refuses a request that is %s", (_, wire) => {
  expect(() => decodeTftp(Buffer.from(wire))).toThrow(TftpError);
});
