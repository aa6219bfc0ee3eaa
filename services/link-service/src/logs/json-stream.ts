export type JsonObject = Record<string, unknown>;

export const limits = { bytes: 64 * 1024, depth: 16 };

/** Its message never quotes the stream. */
export class BadStream extends Error {}

const [quote, backslash, openBrace, closeBrace, openBracket, closeBracket] = Buffer.from('"\\{}[]');
const whitespace = new Set(Buffer.from(" \t\r\n"));

/**
 * Splits a stream into JSON objects, which need nothing between them. It only finds where each ends, and leaves the
 * grammar to JSON.parse. No byte of a multi-byte character is ASCII, so it can look at bytes.
 */
export class JsonStream {
  /** The bytes since the last object. It grows by doubling, so that tiny chunks cost no more than large ones. */
  #held = Buffer.alloc(1024);
  #size = 0;
  #depth = 0;
  #inString = false;
  #escaped = false;

  /** The objects that this chunk completes, each with its size. Throws BadStream, after the good ones before it. */
  *push(chunk: Uint8Array): Generator<{ object: JsonObject; bytes: number }> {
    for (const byte of chunk) {
      this.#hold(byte);
      if (!this.#endsObject(byte)) continue;
      const bytes = this.#size;
      this.#size = 0;
      yield { object: parse(this.#held.toString("utf8", 0, bytes)), bytes };
    }
  }

  #hold(byte: number): void {
    if (this.#size === limits.bytes) throw new BadStream(`an object is longer than ${limits.bytes} bytes`);
    if (this.#size === this.#held.length) this.#held = Buffer.concat([this.#held], 2 * this.#size);
    this.#held[this.#size++] = byte;
  }

  #endsObject(byte: number): boolean {
    if (this.#inString) {
      this.#inString = this.#escaped || byte !== quote;
      this.#escaped = !this.#escaped && byte === backslash;
    } else if (this.#depth === 0 && byte !== openBrace) {
      if (!whitespace.has(byte)) throw new BadStream("something other than a JSON object was sent");
    } else if (byte === quote) {
      this.#inString = true;
    } else if (byte === openBrace || byte === openBracket) {
      if (++this.#depth > limits.depth) throw new BadStream(`an object is nested more than ${limits.depth} deep`);
    } else if (byte === closeBrace || byte === closeBracket) {
      return --this.#depth === 0;
    }
    return false;
  }
}

function parse(text: string): JsonObject {
  try {
    return JSON.parse(text) as JsonObject;
  } catch {
    throw new BadStream("an object is not valid JSON");
  }
}
