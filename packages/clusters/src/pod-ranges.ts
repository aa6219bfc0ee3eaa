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
  const bytes = Buffer.from(start.toString(16).padStart(whole.bits / 4, "0"), "hex");
  return `${ipaddr.fromByteArray([...bytes]).toString()}/${prefixLength}`;
}
