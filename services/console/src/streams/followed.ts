import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@ingot/api";
import { type Timeline, timeOf } from "@ingot/events";
import { messageOf } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { withoutOldProgress } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import type { Trigger } from "./ticks.ts";

export const redialMs = 2000;
const stepsKept = 300;
/** A page does not wait longer than this for a NATS that is slow to answer. */
const patienceMs = 1000;

/** One machine's timeline, kept current through outages of NATS and changes of its MACs. */
export class FollowedTimeline implements Trigger, Disposable {
  readonly #timeline: Timeline;
  #stop = new AbortController();
  #subject = "";
  #answered: Promise<unknown> = Promise.resolve();
  #handler: () => void = () => undefined;
  #steps: MachineEvent[] | Error = new Error("NATS has not answered yet.");

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  onChange(handler: () => void): () => void {
    this.#handler = handler;
    return () => (this.#handler = () => undefined);
  }

  /** Oldest first. Rejects while NATS is out of reach. */
  async stepsOf(server: Server): Promise<MachineEvent[]> {
    const query = { server: server.metadata.name, macs: macsOf(server) };
    if (this.#subject !== JSON.stringify(query)) {
      this.#subject = JSON.stringify(query);
      this.#stop.abort();
      this.#stop = new AbortController();
      const answered = Promise.withResolvers<undefined>();
      this.#answered = Promise.race([answered.promise, sleep(patienceMs)]);
      void this.#follow(query, this.#stop.signal, () => answered.resolve(undefined));
    }
    await this.#answered;
    if (this.#steps instanceof Error) throw this.#steps;
    return this.#steps;
  }

  [Symbol.dispose](): void {
    this.#stop.abort();
  }

  async #follow(query: { server: string; macs: string[] }, signal: AbortSignal, onAnswer: () => void): Promise<void> {
    const tell = (steps: MachineEvent[] | Error): void => {
      if (signal.aborted) return;
      this.#steps = steps;
      onAnswer();
      this.#handler();
    };
    while (!signal.aborted) {
      let steps: MachineEvent[] = [];
      await this.#timeline
        .follow(query, signal, (events) => {
          steps = withoutOldProgress([...steps, ...events].sort((a, b) => timeOf(a) - timeOf(b))).slice(-stepsKept);
          tell(steps);
        })
        .catch((error: unknown) => tell(new Error(messageOf(error))));
      await sleep(redialMs, undefined, { signal }).catch(() => undefined);
    }
  }
}
