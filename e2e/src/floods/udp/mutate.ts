import type { Random } from "../random.ts";

const edges = [0, 1, 2, 0x7f, 0x80, 0xfe, 0xff];

type Mutation = (bytes: Buffer, at: number, random: Random) => Buffer;

const splice = (bytes: Buffer, at: number, removed: number, added: Buffer): Buffer =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);

/** Each may change the buffer that it is given. */
const mutations: Mutation[] = [
  (bytes, at, random) => bytes.fill((bytes[at] ?? 0) ^ (1 << random.below(8)), at, Math.min(at + 1, bytes.length)),
  (bytes, at, random) => bytes.fill(random.pick(edges), at, Math.min(at + 1 + random.below(4), bytes.length)),
  (bytes, at, random) => splice(bytes, at, 4, random.bytes(4)),
  (bytes, at, random) => splice(bytes, at, 0, random.bytes(1 + random.below(16))),
  (bytes, at, random) => splice(bytes, at, 1 + random.below(16), Buffer.alloc(0)),
  (bytes, at, random) => splice(bytes, at, 0, bytes.subarray(at, at + random.below(64))),
  (bytes, at) => bytes.subarray(0, at),
  (bytes, _, random) => Buffer.concat([bytes, random.bytes(1 + random.below(random.oneIn(200) ? 9000 : 300))]),
];

/** A copy with one to four faults. Half of them fall from `busyFrom` on, where a format has its lengths and lists. */
export function mutate(sound: Buffer, random: Random, busyFrom = 0): Buffer {
  let bytes: Buffer = Buffer.from(sound);
  for (let faults = random.oneIn(2) ? 1 : 2 + random.below(3); faults > 0 || bytes.equals(sound); faults--) {
    const from = busyFrom < bytes.length && random.oneIn(2) ? busyFrom : 0;
    bytes = random.pick(mutations)(bytes, from + random.below(bytes.length - from), random);
  }
  return bytes;
}
