import { createSecretKey } from "node:crypto";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { authType, framing } from "./version-1-5.ts";
import * as wire from "./wire.ts";

const seeded = { seed: 623, numRuns: 300 };
const bytes = (minLength: number, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength }).map((array) => Buffer.from(array));
const key = (length: number) => bytes(length).map((secret) => createSecretKey(secret));
const byte = fc.nat(255);
const word = fc.nat(2 ** 32 - 1);

const request = fc.record({
  netFn: fc.nat(31).map((half) => half * 2),
  command: byte,
  sequence: fc.nat(63),
  data: bytes(0, 60),
});
const packet = fc.record({ type: fc.nat(63), sessionId: word, sequence: word, payload: bytes(0, 200) });
const keys = fc.record({ suite: fc.constantFrom(...wire.cipherSuites), integrityKey: key(20), cipherKey: key(16) });

function flip(datagram: Buffer, from: number, bit: number): Buffer {
  const copy = Buffer.from(datagram);
  copy[from + ((bit >> 3) % (copy.length - from))] ^= 1 << (bit & 7);
  return copy;
}

describe("packets of IPMI 1.5", () => {
  const termsWith = (...types: number[]) =>
    fc.record({ type: fc.constantFrom(...types), bmcId: word, password: bytes(0, 16), firstSequence: word });

  test("survive a round trip, and open without a throw wherever they are cut or changed", async () => {
    await fc.assert(
      fc.property(termsWith(...Object.values(authType)), bytes(0, 200), fc.nat(), (terms, payload, place) => {
        const frames = framing(terms);
        const datagram = frames.seal(payload, 1);
        expect(frames.open(datagram)).toEqual({ sequence: terms.firstSequence, payload });
        for (let length = 0; length < datagram.length; length++) frames.open(datagram.subarray(0, length));
        frames.open(flip(datagram, 0, place));
      }),
      seeded,
    );
  });

  test("that are signed with MD5 give nothing but what was sealed", async () => {
    await fc.assert(
      fc.property(termsWith(authType.md5), bytes(1, 200), fc.nat(), (terms, payload, place) => {
        const frames = framing(terms);
        const datagram = frames.seal(payload, 1);
        expect([undefined, frames.open(datagram)]).toContainEqual(frames.open(flip(datagram, 0, place)));
        expect(frames.open(datagram.subarray(0, place % datagram.length))).toBeUndefined();
      }),
      seeded,
    );
  });
});

describe("messages", () => {
  test("the greeting has the bytes that every IPMI client sends", () => {
    const greeting = { ...wire.commands.getAuthCapabilities, sequence: 0, data: Uint8Array.of(0x8e, 4) };
    expect(wire.encodeLegacyPacket(wire.encodeRequest(greeting)).toString("hex")).toBe(
      "0600ff07" + "00000000000000000009" + "2018c88100388e04b5",
    );
  });

  test("requests and responses survive a round trip, and are not taken for each other", async () => {
    await fc.assert(
      fc.property(request, byte, (message, completionCode) => {
        const asked = wire.encodeRequest(message);
        const answered = wire.encodeResponse({ ...message, completionCode });
        expect(wire.decodeRequest(asked)).toEqual(message);
        expect(wire.decodeResponse(answered)).toEqual({ ...message, completionCode });
        expect([wire.decodeResponse(asked), wire.decodeRequest(answered)]).toEqual([undefined, undefined]);
        expect(wire.decodeLegacyPacket(wire.encodeLegacyPacket(asked))).toEqual(asked);
      }),
      seeded,
    );
  });

  test("the checksums catch any flipped bit", async () => {
    await fc.assert(
      fc.property(request, fc.nat(), (message, bit) => {
        expect(wire.decodeRequest(flip(wire.encodeRequest(message), 0, bit))).toBeUndefined();
      }),
      seeded,
    );
  });
});

describe("packets", () => {
  test("survive a round trip, sealed or not", async () => {
    await fc.assert(
      fc.property(packet, fc.option(keys, { nil: undefined }), (sent, sessionKeys) => {
        expect(wire.decodePacket(wire.encodePacket(sent, sessionKeys), sessionKeys)).toEqual(sent);
      }),
      seeded,
    );
  });

  test("a sealed one is refused with any bit flipped after the RMCP header", async () => {
    await fc.assert(
      fc.property(packet, keys, fc.nat(), (sent, sessionKeys, bit) => {
        expect(wire.decodePacket(flip(wire.encodePacket(sent, sessionKeys), 4, bit), sessionKeys)).toBeUndefined();
      }),
      seeded,
    );
  });

  test("one that is cut off is refused", async () => {
    await fc.assert(
      fc.property(packet, fc.option(keys, { nil: undefined }), fc.nat(), (sent, sessionKeys, cut) => {
        const datagram = wire.encodePacket(sent, sessionKeys);
        expect(wire.decodePacket(datagram.subarray(0, cut % datagram.length), sessionKeys)).toBeUndefined();
      }),
      seeded,
    );
  });

  test("inside a session, one in the clear or under another key is refused", async () => {
    await fc.assert(
      fc.property(packet, keys, (sent, ours) => {
        const theirs = { ...ours, integrityKey: createSecretKey(flip(ours.integrityKey.export(), 0, 0)) };
        expect(wire.decodePacket(wire.encodePacket(sent), ours)).toBeUndefined();
        expect(wire.decodePacket(wire.encodePacket(sent, theirs), ours)).toBeUndefined();
      }),
      seeded,
    );
  });
});

describe("the handshake", () => {
  test("each part survives a round trip", async () => {
    const message = fc.record({ tag: byte, status: byte, sessionId: word, body: bytes(0, 80) });
    const introduction = fc.record({ consoleRandom: bytes(16), role: byte, user: bytes(0, 16) });
    const challenge = fc.record({ bmcRandom: bytes(16), guid: bytes(16), proof: bytes(20, 32) });
    const algorithms = fc.array(fc.nat(63), { minLength: 3, maxLength: 3 });
    await fc.assert(
      fc.property(message, introduction, challenge, algorithms, (envelope, first, second, offer) => {
        expect(wire.decodeHandshake(wire.encodeHandshake(envelope))).toEqual(envelope);
        expect(wire.decodeIntroduction(wire.encodeIntroduction(first))).toEqual(first);
        expect(wire.decodeChallenge(wire.encodeChallenge(second))).toEqual(second);
        expect(wire.decodeAlgorithms(wire.encodeAlgorithms(offer))).toEqual(offer);
      }),
      seeded,
    );
  });

  test.each([
    ["0, which checks no password", [0, 0, 0]],
    ["1, which signs nothing", [1, 0, 0]],
    ["2, which encrypts nothing", [1, 1, 0]],
  ])("does not know suite %s", (_, algorithms) => {
    expect(wire.suiteWith(algorithms)).toBeUndefined();
  });
});

test("no decoder throws, whatever it is given", async () => {
  const start = fc.constantFrom("", "0600ff0700", "0600ff070600", "0600ff0706c0").map((hex) => Buffer.from(hex, "hex"));
  const decoders = Object.entries(wire).filter(([name]) => name.startsWith("decode"));
  expect(decoders).toHaveLength(9);
  await fc.assert(
    fc.property(start, bytes(0, 100), fc.option(keys, { nil: undefined }), (head, rest, sessionKeys) => {
      for (const [, decode] of decoders) {
        expect(() => (decode as typeof wire.decodePacket)(Buffer.concat([head, rest]), sessionKeys)).not.toThrow();
      }
    }),
    seeded,
  );
});
