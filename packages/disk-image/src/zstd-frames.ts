/** How many bytes come next, whether the walk wants to see them, and whether a frame ends with them. */
interface Step {
  length: number;
  look?: boolean;
  endsFrame?: boolean;
}

const frameMagic = 0xfd2fb528;
const rleBlock = 1;

/** RFC 8878. What is no frame is passed on whole, for the decoder to refuse. */
function* walk(): Generator<Step, void, Buffer> {
  for (;;) {
    const magic = (yield { length: 4, look: true }).readUInt32LE();
    if (magic >>> 4 === 0x184d2a5) {
      yield { length: (yield { length: 4, look: true }).readUInt32LE(), endsFrame: true };
      continue;
    }
    if (magic !== frameMagic) yield { length: Infinity };
    const descriptor = (yield { length: 1, look: true }).readUInt8();
    const singleSegment = (descriptor >> 5) & 1;
    const sizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment;
    const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
    yield { length: 1 - singleSegment + dictionaryBytes + sizeBytes };
    for (let isLast = false; !isLast;) {
      const header = (yield { length: 3, look: true }).readUIntLE(0, 3);
      isLast = (header & 1) === 1;
      yield { length: ((header >> 1) & 3) === rleBlock ? 1 : header >> 3 };
    }
    const checksumBytes = descriptor & 4;
    yield { length: checksumBytes, endsFrame: true };
  }
}

/** The same bytes, cut wherever a frame ends. Node's decoder drops whatever follows a frame in the same chunk. */
export async function* cutAtFrames(file: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const steps = walk();
  let step = steps.next().value as Step;
  let seen: number[] = [];
  for await (const chunk of file) {
    let sent = 0;
    for (let at = 0; at < chunk.length || step.length === 0;) {
      const taken = Math.min(step.length, chunk.length - at);
      if (step.look) seen.push(...chunk.subarray(at, at + taken));
      at += taken;
      step.length -= taken;
      if (step.length > 0) break;
      if (step.endsFrame && at > sent) yield chunk.subarray(sent, (sent = at));
      step = steps.next(Buffer.from(seen)).value as Step;
      seen = [];
    }
    if (sent < chunk.length) yield chunk.subarray(sent);
  }
}
