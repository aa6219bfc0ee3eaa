import type { Advertisement, Neighbor } from "./lldp.ts";

/** A port has one neighbour, unless an unmanaged switch passes on the frames of others. */
const MAX_NEIGHBORS = 8;

type Heard = Advertisement & { key: string; at: number };

/** What has been seen on one port. It outlasts a link that bounces and a switch that restarts. */
export class Port {
  readonly #memoryMs: number;
  #heard: Heard[] = [];
  #link = { speedMbps: 0, at: 0 };

  constructor(memoryMs: number) {
    this.#memoryMs = memoryMs;
  }

  seeLink(speedMbps: number, now: number): void {
    if (speedMbps > 0 || now - this.#link.at >= this.#memoryMs) this.#link = { speedMbps, at: now };
    this.#heard = this.#heard.filter(({ at }) => now - at < this.#memoryMs);
  }

  hear(advertisement: Advertisement, now: number): void {
    const { neighbor, ttlSeconds } = advertisement;
    if (ttlSeconds === 0) return;
    const key = `${neighbor.chassisId} ${neighbor.portId}`;
    const others = this.#heard.filter(
      // A server that speaks up does not displace a switch that has gone quiet.
      (each) => each.key !== key && (now - each.at < each.ttlSeconds * 1000 || each.isSwitch > advertisement.isSwitch),
    );
    // A fixed order, so that neighbours who take turns do not change the answer.
    this.#heard = [...others, { ...advertisement, key, at: now }]
      .sort((a, b) => Number(b.isSwitch) - Number(a.isSwitch) || (a.key < b.key ? -1 : 1))
      .slice(0, MAX_NEIGHBORS);
  }

  get speedMbps(): number {
    return this.#link.speedMbps;
  }

  get neighbor(): Neighbor | undefined {
    return this.#heard[0]?.neighbor;
  }

  /** It has a link, and no switch has spoken on it. */
  get awaitsSwitch(): boolean {
    return this.speedMbps > 0 && !this.#heard[0]?.isSwitch;
  }
}
