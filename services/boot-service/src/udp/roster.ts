import type { Server } from "@ingot/api";
import { macsOf, swapByteOrder, uuidKeyOf } from "@ingot/lifecycle";

interface Entry {
  server: Server;
  name: string;
  /** Its UUID in both byte orders. */
  uuid: string;
  swapped: string;
}

/**
 * A short way to what `Fleet.identify` says of nearly every machine that boots. In a large fleet, the cost of that is
 * in the memory that it touches, and this touches a fraction. It does no I/O.
 */
export class Roster {
  readonly #byMac = new Map<string, Entry[]>();

  /** To be told of every change to a Server. */
  follow(now: Server | undefined, before: Server | undefined): void {
    for (const mac of before ? macsOf(before) : []) {
      const others = this.#byMac.get(mac)?.filter(({ name }) => name !== before?.metadata.name) ?? [];
      if (others.length > 0) this.#byMac.set(mac, others);
      else this.#byMac.delete(mac);
    }
    const uuid = now && uuidKeyOf(now);
    if (!uuid) return;
    const entry = { server: now, name: now.metadata.name, uuid, swapped: swapByteOrder(uuid) };
    for (const mac of new Set(macsOf(now))) this.#byMac.set(mac, [entry].concat(this.#byMac.get(mac) ?? []));
  }

  /** The one Server that has this UUID and lists this MAC. Undefined is no verdict: ask the fleet. */
  find(uuid: string, mac: string): Pick<Entry, "server" | "name"> | undefined {
    const entries = this.#byMac.get(mac);
    const entry = entries?.length === 1 ? entries[0] : undefined;
    return entry && (uuid === entry.uuid || uuid === entry.swapped) ? entry : undefined;
  }
}
