import type { Fleet } from "@ingot/fleet";
import { Locks } from "@ingot/kube";
import { hourMs, recordsOf } from "@ingot/lifecycle";

/** Counts the last hour's wipes of released servers, from the Servers' own records. */
export class ReleaseLimit {
  readonly #perHour: number;
  readonly #turns = new Locks();
  /** By Server and time. A wipe still counts after its Server is deleted. */
  readonly #wipes = new Map<string, number>();
  /** When the oldest wipe that fills the limit drops out of the hour. */
  #freeAt: number | undefined;

  constructor(fleet: Fleet, perHour: number) {
    this.#perHour = perHour;
    fleet.servers.onChange((server) => {
      for (const time of (server && recordsOf(server).limitedWipes?.times) ?? []) {
        const key = `${server?.metadata.name ?? ""} ${time}`;
        if (this.#wipes.has(key) || Date.parse(time) < Date.now() - hourMs) continue;
        this.#wipes.set(key, Date.parse(time));
        this.#freeAt = undefined;
      }
    });
  }

  slotInMs(now: number): number {
    if (this.#freeAt === undefined) {
      for (const [key, time] of this.#wipes) if (time < now - hourMs) this.#wipes.delete(key);
      const oldest = [...this.#wipes.values()].sort((a, b) => b - a)[this.#perHour - 1];
      this.#freeAt = oldest === undefined ? 0 : oldest + hourMs;
    }
    return Math.max(0, this.#freeAt - now);
  }

  /** One order at a time, so that each is counted before the next is decided. */
  inTurn(order: () => Promise<void>): Promise<void> {
    return this.#turns.run("", order);
  }
}
