import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { BadStream, JsonStream, limits } from "./json-stream.ts";

function read(bytes: Buffer, cuts: number[] = []): unknown[] {
  const stream = new JsonStream();
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b)];
  const chunks = edges.map((edge, index) => bytes.subarray(edge, edges[index + 1]));
  return chunks.flatMap((chunk) => [...stream.push(chunk)].map(({ object }) => object));
}

const tricky = fc.string({ unit: fc.constantFrom(...'{}[]"\\ \né€😀') });
const objects = fc.dictionary(tricky, fc.oneof(tricky, fc.jsonValue({ maxDepth: 4 })));

test("objects come out as they went in, however they are separated and cut", () => {
  const survives = (sent: object[], gap: string, cuts: number[]): void => {
    const texts = sent.map((object) => JSON.stringify(object));
    expect(read(Buffer.from(texts.join(gap)), cuts)).toEqual(texts.map((text): unknown => JSON.parse(text)));
  };
  fc.assert(fc.property(fc.array(objects), fc.constantFrom("", "\n", " \r\n\t"), fc.array(fc.nat()), survives), {
    seed: 4,
  });
});

test("a damaged stream gives objects or BadStream, and nothing else", () => {
  const isHarmless = (object: object, at: number, byte: number): boolean => {
    const bytes = Buffer.from(JSON.stringify(object).repeat(2));
    bytes[at % bytes.length] = byte;
    try {
      return read(bytes).every((each) => typeof each === "object" && each !== null && !Array.isArray(each));
    } catch (error) {
      return error instanceof BadStream;
    }
  };
  fc.assert(fc.property(objects, fc.nat(), fc.nat(255), isHarmless), { seed: 4, numRuns: 500 });
});

const ofSize = (bytes: number): string => `{"a":"${"x".repeat(bytes - 8)}"}`;
const ofDepth = (depth: number): string => `{"a":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;

test("objects at the limits pass, any number of times", () => {
  expect(read(Buffer.from((ofSize(limits.bytes) + ofDepth(limits.depth)).repeat(2)))).toHaveLength(4);
});

test.each([
  ["longer than 65536 bytes", ofSize(limits.bytes + 1)],
  ["longer than 65536 bytes", " ".repeat(limits.bytes + 1)],
  ["nested more than 16 deep", ofDepth(limits.depth + 1)],
  ["other than a JSON object", "[{}]"],
  ["not valid JSON", '{"a":1]'],
])("a stream is refused as %s (%#)", (message, text) => {
  expect(() => read(Buffer.from(text))).toThrow(message);
});
