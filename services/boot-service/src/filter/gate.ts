import type { Server } from "@ingot/api";
import type { Fleet, Networks } from "@ingot/fleet";
import { macsOf, type Match, parseMac } from "@ingot/lifecycle";
import type { Ledger } from "../dhcp/ledger.ts";
import type { Settings } from "../flags.ts";
import { setNewest } from "../oldest-first.ts";
import { isListed } from "./mac-list.ts";

const maxIntroductions = 10_000;

/** Why a machine gets no answer, and what would let it in. */
export const barriers = {
  "mac-denied": "This machine's MAC is in boot-service's --deny-macs.",
  "mac-not-allowed": "This machine's MAC is not in boot-service's --allow-macs.",
  "unknown-machine": "With --known-servers-only, a machine needs a Server with its UUID or MAC, or a reservation.",
};

type Barrier = keyof typeof barriers;

export function listedMacs(server: Server | undefined): string[] {
  const bootMac = parseMac(server?.spec.boot?.mac ?? "");
  return [...(server ? macsOf(server) : []), ...(bootMac ? [bootMac] : [])];
}

/** Until its agent reports, a Server that was written by hand or read from a BMC may lack the MAC that it boots from. */
function mayLackMacs(server: Server): boolean {
  return macsOf(server).length === 0 || Boolean(server.spec.hardware?.fromBmc);
}

/** Keeps other people's machines out, of DHCP and of every boot answer. Make it before the caches start. */
export class Gate {
  readonly #settings: Settings;
  readonly #fleet: Fleet;
  readonly #networks: Networks;
  readonly #ledger: Ledger;
  /** How many times Servers list each MAC. Linux sends no UUID, so its DHCP can be known only by this. */
  readonly #listed = new Map<string, number>();
  /** By MAC, the Server whose UUID its firmware sent while that Server may have lacked MACs. Oldest first. */
  readonly #introduced = new Map<string, string>();

  constructor(settings: Settings, fleet: Fleet, networks: Networks, ledger: Ledger) {
    [this.#settings, this.#fleet, this.#networks, this.#ledger] = [settings, fleet, networks, ledger];
    fleet.servers.onChange((now, before) => {
      for (const mac of listedMacs(now)) this.#count(mac, 1);
      for (const mac of listedMacs(before)) this.#count(mac, -1);
    });
  }

  /** Undefined if the machine may be answered. `uuid` and `mac` may be empty; `named` is its Server, if that is certain. */
  barrier({ uuid, mac }: { uuid: string; mac: string }, named?: Server): Barrier | undefined {
    const { allowMacs, denyMacs, knownServersOnly } = this.#settings;
    if (allowMacs.size + denyMacs.size === 0 && !knownServersOnly) return undefined;
    const match: Match = named
      ? { kind: "known", server: named, proven: true }
      : this.#fleet.identify({ uuid, macs: mac ? [mac] : [] });
    const server = match.kind === "known" ? match.server : undefined;

    // Leaving the MAC out of a request is no way round the lists.
    const macs = mac ? [mac] : listedMacs(server);
    if (macs.length === 0 && match.kind === "new") return knownServersOnly ? "unknown-machine" : "mac-not-allowed";
    if (macs.some((each) => isListed(denyMacs, each))) return "mac-denied";
    const isAllowed = allowMacs.size === 0 || macs.length === 0 || macs.some((each) => isListed(allowMacs, each));
    if (!isAllowed) return "mac-not-allowed";

    if (!knownServersOnly) return undefined;
    const lacking = (match.kind === "new" ? match.twins : server ? [server] : []).find(mayLackMacs);
    if (lacking && mac) setNewest(this.#introduced, mac, lacking.metadata.name, maxIntroductions);
    return match.kind !== "new" || this.knows(mac) ? undefined : "unknown-machine";
  }

  /** Whether the MAC alone shows a machine to be one of ours. */
  knows(mac: string): boolean {
    if (this.#listed.has(mac)) return true;
    if (this.#networks.plan.reservedMacs.has(mac)) return true;
    // Its agent needs an address before it can report any MAC. The lease carries that over a restart.
    const names = [this.#introduced.get(mac), ...this.#ledger.of(mac).map(({ record }) => record?.spec.server)];
    return names.some((name) => {
      const server = name === undefined ? undefined : this.#fleet.servers.get(name);
      return server !== undefined && mayLackMacs(server);
    });
  }

  /** The Server that the machine's firmware showed it to be, although that does not list its MAC. */
  introducedAs(mac: string): string | undefined {
    return this.#introduced.get(mac);
  }

  #count(mac: string, change: number): void {
    const count = (this.#listed.get(mac) ?? 0) + change;
    if (count > 0) this.#listed.set(mac, count);
    else this.#listed.delete(mac);
  }
}
