import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { decodeDhcp, DhcpError, encodeDhcp } from "./codec.ts";
import { type DhcpMessage, dhcpMessage, subOption, textOption } from "./message.ts";
import { decideProxyReply } from "./proxy.ts";

const seeded = { seed: 2131, numRuns: 500 };
const byte = fc.nat(255);
const bytes = (maxLength: number) => fc.uint8Array({ maxLength, size: "max" }).map((array) => Buffer.from(array));
const text = (maxLength: number) =>
  fc.array(fc.integer({ min: 1, max: 255 }), { maxLength, size: "max" }).map((codes) => String.fromCharCode(...codes));
const optionCode = fc.oneof(fc.constantFrom(43, 53, 60, 67, 77, 82, 93, 97), fc.integer({ min: 53, max: 254 }));

const messages: fc.Arbitrary<DhcpMessage> = fc.record({
  op: fc.constantFrom("request", "reply"),
  htype: byte,
  hops: byte,
  xid: fc.integer().map((value) => value >>> 0),
  secs: fc.nat(0xffff),
  flags: fc.nat(0xffff),
  ciaddr: fc.ipV4(),
  yiaddr: fc.ipV4(),
  siaddr: fc.ipV4(),
  giaddr: fc.ipV4(),
  chaddr: bytes(16).map((value) => [...value].map((part) => part.toString(16).padStart(2, "0")).join(":")),
  sname: text(64),
  file: text(128),
  options: fc.array(fc.tuple(optionCode, bytes(600)), { maxLength: 5 }).map((entries) => new Map(entries)),
});

/** A datagram with these raw option bytes, and raw bytes in the header's text fields. */
function wire(options: number[], fields: { sname?: number[]; file?: number[] } = {}): Buffer {
  const header = encodeDhcp(dhcpMessage({ chaddr: "52:54:00:00:00:01" })).subarray(0, 240);
  header.set(fields.sname ?? [], 44);
  header.set(fields.file ?? [], 108);
  return Buffer.concat([header, Buffer.from(options)]);
}
const ascii = (value: string) => [...Buffer.from(value)];

describe("properties", () => {
  test("a message survives a round trip", async () => {
    await fc.assert(
      fc.property(messages, (message) => {
        expect(decodeDhcp(encodeDhcp(message))).toEqual({ ...message });
      }),
      seeded,
    );
  });

  test("a datagram cut anywhere before its end mark is refused", async () => {
    await fc.assert(
      fc.property(messages, fc.nat(), (message, position) => {
        const whole = encodeDhcp(message);
        expect(() => decodeDhcp(whole.subarray(0, position % (whole.lastIndexOf(255) + 1)))).toThrow(DhcpError);
      }),
      seeded,
    );
  });

  test("a mutated request is refused with a DhcpError, ignored, or answered with a reply that parses", async () => {
    const request = wire([53, 1, 1, 52, 1, 0, 93, 2, 0, 7, 77, 2, 1, 65, 43, 6, 71, 4, 128, 0, 0, 0, 82, 1, 1, 255]);
    const offer = { serverAddress: "10.0.0.1", scriptUrl: "s", programs: { "uefi-x64": { tftpName: "a", url: "b" } } };
    const position = fc.oneof(fc.nat(request.length - 1), fc.integer({ min: 236, max: request.length - 1 }));
    const outcomes = new Set<string>();
    await fc.assert(
      fc.property(fc.array(fc.tuple(position, byte), { maxLength: 4 }), (edits) => {
        const mutated = Buffer.from(request);
        for (const [at, value] of edits) mutated[at] = value;
        let message: DhcpMessage;
        try {
          message = decodeDhcp(mutated);
        } catch (error) {
          expect(error).toBeInstanceOf(DhcpError);
          outcomes.add("refused");
          return;
        }
        const decision = decideProxyReply(message, "dhcp", offer);
        outcomes.add(decision.kind);
        if (decision.kind === "reply") expect(decodeDhcp(encodeDhcp(decision.reply))).toEqual(decision.reply);
      }),
      { ...seeded, numRuns: 3000 },
    );
    expect([...outcomes].sort()).toEqual(["ignore", "refused", "reply"]);
  });
});

describe("decoding what firmware sends", () => {
  test("skips pad bytes, in odd and even numbers", () => {
    const { options } = decodeDhcp(wire([0, 53, 1, 1, 0, 0, 93, 2, 0, 7, 0, 255, 9, 9]));
    expect([...options]).toEqual([
      [53, Buffer.of(1)],
      [93, Buffer.of(0, 7)],
    ]);
  });

  test("drops the NUL that ends a string", () => {
    expect(textOption(decodeDhcp(wire([60, 10, ...ascii("PXEClient"), 0, 255])), 60)).toBe("PXEClient");
  });

  test("joins an option split over the options, file and sname fields, in that order", () => {
    const message = decodeDhcp(
      wire([60, 2, ...ascii("PX"), 52, 1, 3, 60, 1, ...ascii("E"), 255], {
        file: [60, 3, ...ascii("Cli"), 255],
        sname: [60, 3, ...ascii("ent"), 93, 2, 0, 7, 255],
      }),
    );
    expect(message).toMatchObject({ file: "", sname: "" });
    expect([...message.options]).toEqual([
      [60, Buffer.from("PXEClient")],
      [93, Buffer.of(0, 7)],
    ]);
  });

  test("leaves a header field alone that is not overloaded", () => {
    const message = decodeDhcp(wire([52, 1, 2, 255], { file: ascii("boot"), sname: [53, 1, 1, 255] }));
    expect([message.file, ...message.options]).toEqual(["boot", [53, Buffer.of(1)]]);
  });

  test.each([
    ["no cookie", wire([255]).fill(0, 236, 240), /cookie/],
    ["an unknown operation", wire([255]).fill(3, 0, 1), /neither a request nor a reply/],
    ["a 17-byte hardware address", wire([255]).fill(17, 2, 3), /hardware address/],
    ["an option cut off in the file field", wire([52, 1, 1, 255], { file: [60, 200] }), /Option 60 is cut off/],
    ["more than 4,096 bytes", wire(Array<number>(4000).fill(255)), /4096 bytes/],
  ])("refuses %s", (_, datagram, message) => {
    expect(() => decodeDhcp(datagram)).toThrow(message);
  });

  test("finds sub-options past padding, and none that is cut off", () => {
    expect(subOption(Buffer.of(0, 1, 1, 9, 71, 2, 5, 6), 71)).toEqual(Buffer.of(5, 6));
    expect(subOption(Buffer.of(71, 4, 5, 6), 71)).toBeUndefined();
  });
});

describe("encoding", () => {
  test("pads to BOOTP's 300 bytes", () => {
    expect(encodeDhcp(dhcpMessage({}))).toHaveLength(300);
  });

  test("option 67 reads the same by its length and as a C string", () => {
    const encoded = encodeDhcp(dhcpMessage({ options: new Map([[67, Buffer.from("snp.efi")]]) }));
    expect([...encoded.subarray(240, 252)]).toEqual([67, 7, ...ascii("snp.efi"), 0, 0, 255]);
  });

  test.each([[{ siaddr: "10.1" }], [{ chaddr: "52-54" }], [{ file: "x".repeat(129) }]])("refuses %j", (fields) => {
    expect(() => encodeDhcp(dhcpMessage(fields))).toThrow(DhcpError);
  });
});
