import type { PodRange } from "@ingot/api";
import ipaddr from "ipaddr.js";

interface Span {
  bits: number;
  start: bigint;
  /** Just past it. */
  end: bigint;
}

function spanOf(cidr: string): Span {
  const [address, prefixLength] = ipaddr.parseCIDR(cidr);
  const bytes = Buffer.from(address.toByteArray());
  const bits = 8 * bytes.length;
  const size = 1n << BigInt(bits - prefixLength);
  const start = (BigInt(`0x${bytes.toString("hex")}`) / size) * size;
  return { bits, start, end: start + size };
}

function addressOf(value: bigint, bits: number): string {
  return ipaddr.fromByteArray([...Buffer.from(value.toString(16).padStart(bits / 4, "0"), "hex")]).toString();
}

/** The lowest part of the range that overlaps none of `taken`, whatever their sizes. Undefined if there is none. */
export function firstFreeRange({ cidr, prefixLength }: PodRange, taken: readonly string[]): string | undefined {
  const whole = spanOf(cidr);
  const size = 1n << BigInt(whole.bits - prefixLength);
  const used = taken.map(spanOf).filter(({ bits }) => bits === whole.bits);
  let { start } = whole;
  for (const span of used.toSorted((a, b) => (a.start < b.start ? -1 : 1))) {
    if (span.start >= start + size) break;
    if (span.end > start) start = ((span.end + size - 1n) / size) * size;
  }
  if (start + size > whole.end) return undefined;
  return `${addressOf(start, whole.bits)}/${prefixLength}`;
}

/** Counts from the range's first address. */
export function addressIn(cidr: string, offset: number): string {
  const { start, bits } = spanOf(cidr);
  return addressOf(start + BigInt(offset), bits);
}
