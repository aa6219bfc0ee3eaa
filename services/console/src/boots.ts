import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@ingot/api";
import { type Timeline, timeOf } from "@ingot/events";
import { messageOf } from "@ingot/kube";
import { bootFaultIn, endsBootFault, isBootFault } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import type { Logger, Part } from "@ingot/service";
import { LRUCache } from "lru-cache";
import { redialMs } from "./streams/followed.ts";

/** How far back it reads at each connection. By then the controller has given up on a boot, and says so in the Server. */
export const memoryMs = 24 * 60 * 60_000;
const strangersKept = 1000;
const stepsEach = 8;

/** The last steps. A machine that cannot boot asks again and again, and must not push out the report of that. */
function tellingOf(steps: MachineEvent[]): MachineEvent[] {
  const fault = bootFaultIn(steps);
  return steps.filter((step, index) => step === fault || index >= steps.length - stepsEach);
}

/** How every machine's network boot last went. Only timelines know that, and a fleet's are too many to read one by one. */
export class Boots implements Part {
  readonly name = "the fleet's boots";
  readonly #timeline: Timeline;
  readonly #log: Logger;
  /** The last fault or sign of life, by the Server's name, or else by MAC. */
  readonly #latest = new LRUCache<string, MachineEvent>({ max: 100_000 });
  readonly #unnamed = new LRUCache<string, MachineEvent[]>({ max: strangersKept });
  readonly #handlers = new Set<() => void>();
  readonly #stop = new AbortController();
  /** Why the timelines cannot be followed. */
  fault: string | undefined;

  constructor(timeline: Timeline, log: Logger) {
    this.#timeline = timeline;
    this.#log = log;
  }

  start(): void {
    void this.#follow(this.#stop.signal);
  }

  stop(): void {
    this.#stop.abort();
  }

  onChange(handler: () => void): () => void {
    this.#handlers.add(handler);
    return () => this.#handlers.delete(handler);
  }

  /** The machine's latest failed boot, unless it has got further since. */
  faultOf({ metadata }: Server, macs: readonly string[]): MachineEvent | undefined {
    let latest: MachineEvent | undefined;
    for (const key of [metadata.name, ...macs]) {
      const event = this.#latest.peek(key);
      if (event && (!latest || timeOf(event) > timeOf(latest))) latest = event;
    }
    return latest && isBootFault(latest) ? latest : undefined;
  }

  /** The last steps of the MACs that were seen without a Server, the latest first. Some have got one since. */
  unnamed(): Iterable<[mac: string, steps: MachineEvent[]]> {
    return this.#unnamed.entries();
  }

  async #follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.#timeline.followFleet(new Date(Date.now() - memoryMs), signal, (events) => this.#take(events));
      } catch (error) {
        if (this.fault === undefined) this.#log.warn(messageOf(error));
        this.fault = messageOf(error);
      }
      await sleep(redialMs, undefined, { signal }).catch(() => undefined);
    }
  }

  #take(events: MachineEvent[]): void {
    this.fault = undefined;
    // The start of a connection, after which all comes again.
    if (events.length === 0) this.#unnamed.clear();
    for (const event of events) {
      const { server, mac } = event;
      if (isBootFault(event) || endsBootFault(event)) this.#latest.set(server || mac, event);
      if (server) this.#unnamed.delete(mac);
      else this.#unnamed.set(mac, tellingOf([...(this.#unnamed.peek(mac) ?? []), event]));
    }
    for (const handler of this.#handlers) handler();
  }
}
