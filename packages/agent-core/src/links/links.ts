import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../host.ts";
import { LIMITS } from "../text.ts";
import type { Timing } from "../timing.ts";
import { parseLldp, type Neighbor } from "./lldp.ts";
import { Port } from "./port.ts";

interface Link {
  mac: string;
  speedMbps: number;
  neighbor: Neighbor | undefined;
}

/** The speed and the LLDP neighbour of each port, as far as they are known. */
export class Links {
  readonly #host: Host;
  readonly #timing: Timing;
  readonly #since = performance.now();
  readonly #ports = new Map<string, Port>();

  constructor(host: Host, timing: Timing) {
    this.#host = host;
    this.#timing = timing;
  }

  /** Takes in what the machine has heard since the last look. */
  async #look(): Promise<void> {
    const [interfaces, frames] = await Promise.all([this.#host.interfaces(), this.#host.lldpFrames()]);
    const now = performance.now();
    for (const { index, speedMbps = 0, ...nic } of interfaces) {
      const mac = nic.mac.toLowerCase();
      const port = this.#ports.get(mac) ?? new Port(this.#timing.linkMemoryMs);
      this.#ports.set(mac, port);
      port.seeLink(speedMbps <= LIMITS.speedMbps ? speedMbps : 0, now);
      for (const { frame } of frames.filter((each) => each.index === index)) {
        const heard = parseLldp(frame);
        // The firmware of some NICs speaks LLDP itself, and the host hears that too.
        if (heard && heard.sourceMac !== mac) port.hear(heard, now);
      }
    }
  }

  /** The ports of which something is known. */
  get known(): Link[] {
    return [...this.#ports]
      .map(([mac, { speedMbps, neighbor }]) => ({ mac, speedMbps, neighbor }))
      .filter(({ speedMbps, neighbor }) => speedMbps > 0 || neighbor)
      .slice(0, LIMITS.interfaces);
  }

  /** Every switch has spoken, or has had its turn to. */
  get #settled(): boolean {
    return this.#listenedFor(this.#timing.lldpMs) || ![...this.#ports.values()].some((port) => port.awaitsSwitch);
  }

  /** What has not been seen by now is not there. */
  get complete(): boolean {
    return this.#listenedFor(this.#timing.linkMemoryMs);
  }

  /** Looks until it is settled. */
  async settle(signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.#look();
      if (this.#settled) return;
      await sleep(this.#timing.addressPollMs / 5, undefined, { signal });
    }
  }

  #listenedFor(ms: number): boolean {
    return performance.now() - this.#since >= ms;
  }
}
