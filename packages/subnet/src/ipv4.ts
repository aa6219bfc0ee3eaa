import { isIPv4 } from "node:net";

/** Addresses as numbers. Both ends belong to it. */
export interface Range {
  first: number;
  last: number;
}

/** `first` is the network's own address, and `last` is its broadcast address. */
export interface Network extends Range {
  prefix: number;
}

/** NaN, which no range contains, unless the text is a dotted IPv4 address. */
export function toNumber(address: string): number {
  return isIPv4(address) ? address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0) : NaN;
}

/** The dotted form, which is also the name of the address's SubnetAddress. */
export function toAddress(value: number): string {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 0xff).join(".");
}

/** The network that the address is on: host bits are dropped. Undefined unless the text is IPv4 with a prefix length. */
export function parseCidr(cidr: string): Network | undefined {
  const [, address = "", length] = /^(.*)\/(\d|[12]\d|3[0-2])$/.exec(cidr) ?? [];
  const value = toNumber(address);
  if (Number.isNaN(value)) return undefined;
  const prefix = Number(length);
  const size = 2 ** (32 - prefix);
  const first = value - (value % size);
  return { first, last: first + size - 1, prefix };
}

export function rangeOf({ start, end }: { start: string; end: string }): Range {
  return { first: toNumber(start), last: toNumber(end) };
}

export function contains({ first, last }: Range, address: number): boolean {
  return first <= address && address <= last;
}

export function overlap(a: Range, b: Range): boolean {
  return a.first <= b.last && b.first <= a.last;
}

export function sizeOf(ranges: readonly Range[]): number {
  return ranges.reduce((sum, { first, last }) => sum + last - first + 1, 0);
}

/** Each address of the ranges once, from the one at `offset` and round again. Any offset will do, such as a hash. */
export function* addressesIn(ranges: readonly Range[], offset = 0): Generator<string> {
  const size = sizeOf(ranges);
  for (let step = 0; step < size; step++) {
    let index = (offset + step) % size;
    for (const { first, last } of ranges) {
      if (index <= last - first) {
        yield toAddress(first + index);
        break;
      }
      index -= last - first + 1;
    }
  }
}
