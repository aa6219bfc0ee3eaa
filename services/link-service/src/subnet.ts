import { createHash, randomBytes } from "node:crypto";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/** One spelling for an address, with or without a prefix length. Undefined if the text is none. */
export function hostIn(text: string): string | undefined {
  const [host = ""] = text.split("/");
  // ipaddr.js alone would also take "10.1" and "0x7f.1".
  return isIP(host) && !host.includes("%") && ipaddr.isValid(host) ? ipaddr.process(host).toString() : undefined;
}

/** A range of IPv4 or IPv6 addresses. */
export class Subnet {
  readonly length: number;
  readonly #network: number[];
  readonly #mask: number[];

  private constructor(bytes: number[], length: number) {
    this.length = length;
    this.#mask = bytes.map((_, index) => (0xff00 >> Math.min(8, Math.max(0, length - 8 * index))) & 0xff);
    this.#network = this.#masked(bytes);
  }

  static parse(text: string): Subnet {
    if (!hostIn(text) || !ipaddr.isValidCIDR(text)) throw new Error("expected a CIDR, such as 192.0.2.0/24");
    const [address, length] = ipaddr.parseCIDR(text);
    return new Subnet(address.toByteArray(), length);
  }

  /** The unique local /64 that Sidero derives from the same ID. Installed machines have its first address built in. */
  static ofInstallation(id: string): Subnet {
    const digest = createHash("sha256").update(id).digest();
    return new Subnet([0xfd, ...digest.subarray(17, 23), 0x03, ...Buffer.alloc(8)], 64);
  }

  /** link-service's own address. */
  get first(): string {
    return ipaddr.fromByteArray(this.#network.with(-1, (this.#network.at(-1) ?? 0) | 1)).toString();
  }

  /** `host` is as `hostIn` returns it. */
  contains(host: string): boolean {
    return String(this.#masked(ipaddr.parse(host).toByteArray())) === String(this.#network);
  }

  /** Whether a machine may have it: it is inside, and neither ours nor at either end. */
  isForNodes(host: string): boolean {
    const ends = [this.#withHostBits(() => 0), this.first, this.#withHostBits(() => 0xff)];
    return this.contains(host) && !ends.includes(host);
  }

  random(): string {
    const bytes = randomBytes(this.#network.length);
    return this.#withHostBits((index) => bytes[index] ?? 0);
  }

  toString(): string {
    return `${this.#withHostBits(() => 0)}/${this.length}`;
  }

  #masked(bytes: number[]): number[] {
    return bytes.map((byte, index) => byte & (this.#mask[index] ?? 0));
  }

  #withHostBits(byteAt: (index: number) => number): string {
    const bytes = this.#network.map((byte, index) => byte | (byteAt(index) & ~(this.#mask[index] ?? 0)));
    return ipaddr.fromByteArray(bytes).toString();
  }
}
