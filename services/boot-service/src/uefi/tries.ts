import { setNewest } from "../oldest-first.ts";

/**
 * How a machine's last network boot went: which loader it fetched, and whether that was then heard from.
 * A silent one may have asked another replica. Once the timeline shows that iPXE did not, it is "ipxe-refused".
 */
export type LastTry = "ipxe-silent" | "ipxe-refused" | "grub-silent" | "grub-heard" | "disc-sent";

/** Long enough for a server's slow restart, and short enough that a wrong guess wears off. */
const rememberMs = 3_600_000;
const maxMachines = 65_536;

/** Firmware does not say in DHCP that Secure Boot is on. It fetches iPXE and refuses it, so this is the only sign. */
export class Tries {
  /** By MAC, oldest first. */
  readonly #entries = new Map<string, { last: LastTry; until: number }>();

  note(mac: string, last: LastTry, now = performance.now()): void {
    setNewest(this.#entries, mac, { last, until: now + rememberMs }, maxMachines);
  }

  /** A machine on which iPXE runs needs no other loader. */
  ipxeHeard(mac: string): void {
    this.#entries.delete(mac);
  }

  /** Some replica has told the machine what to boot, so its loader was not silent after all. */
  answered(mac: string): void {
    const last = this.#entries.get(mac)?.last;
    if (last !== "grub-heard" && last !== "disc-sent") this.#entries.delete(mac);
  }

  /** The timeline shows that no replica heard from the loader. */
  silenceConfirmed(mac: string): void {
    const entry = this.#entries.get(mac);
    if (entry?.last === "ipxe-silent") entry.last = "ipxe-refused";
  }

  lastOf(mac: string, now = performance.now()): LastTry | undefined {
    const entry = this.#entries.get(mac);
    return entry && now < entry.until ? entry.last : undefined;
  }
}

/** Where a machine stands that has just fetched this file. Undefined for a file that is no UEFI loader. */
export function tryOf(fileName: string): LastTry | undefined {
  if (/^(snp|ipxe)[\w-]*\.efi$/.test(fileName)) return "ipxe-silent";
  return /^(shim|grub)\w+\.efi$/.test(fileName) ? "grub-silent" : undefined;
}
