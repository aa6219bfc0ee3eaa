import { randomBytes } from "node:crypto";
import type { KubeObject } from "@ingot/api";
import type { Client } from "./client.ts";
import { isAlreadyExists, isNotFound } from "./errors.ts";
import { events, timestamp, type KubeEvent } from "./kinds.ts";
import { messageOf, truncate } from "./log.ts";
import type { Draft } from "./objects.ts";
import { RateLimiter } from "./rate-limiter.ts";
import { Recent } from "./recent.ts";

/** One Event object, standing for every repeat of the same report. */
interface Series {
  event: Draft<KubeEvent>;
  created: boolean;
  lastWrite: Promise<void>;
}

const remembered = 4096;
const mostPending = 1000;
const longestMessage = 1024;

/** Writes the Events that `kubectl describe` shows. It never throws or makes its caller wait. */
export class Recorder {
  readonly #client: Client;
  readonly #series = new Recent<Series>(remembered);
  readonly #perObject = new RateLimiter({ perSecond: 1 / 60, burst: 20, maxKeys: remembered });
  readonly #pending = new Set<Promise<void>>();

  constructor(client: Client) {
    this.#client = client;
  }

  normal(object: KubeObject, reason: string, message: string): void {
    this.#record(object, "Normal", reason, truncate(message, longestMessage));
  }

  warning(object: KubeObject, reason: string, message: string): void {
    this.#record(object, "Warning", reason, truncate(message, longestMessage));
  }

  /** Waits for the writes under way. */
  async flush(): Promise<void> {
    await Promise.all(this.#pending);
  }

  #record(object: KubeObject, type: KubeEvent["type"], reason: string, message: string): void {
    const { name, namespace, uid } = object.metadata;
    const key = JSON.stringify([uid, type, reason, message]);
    const now = timestamp();
    const series = this.#series.get(key) ?? {
      created: false,
      lastWrite: Promise.resolve(),
      event: {
        // Events about cluster-scoped objects are accepted only in "default".
        metadata: {
          name: `${name.slice(0, 200)}.${randomBytes(8).toString("hex")}`,
          namespace: namespace ?? "default",
        },
        involvedObject: { apiVersion: object.apiVersion, kind: object.kind, name, namespace, uid },
        source: { component: this.#client.name },
        type,
        reason,
        message,
        count: 0,
        firstTimestamp: now,
        lastTimestamp: now,
      },
    };
    this.#series.set(key, series);
    // A repeat that is not written still counts, and shows in the next one that is.
    series.event.count++;
    series.event.lastTimestamp = now;
    if (this.#pending.size >= mostPending || !this.#perObject.allow(uid)) return;

    const write = series.lastWrite
      .then(() => this.#write(series))
      .catch((error: unknown) => this.#client.log.warn({ reason, error: messageOf(error) }, "Cannot record an Event"))
      .finally(() => this.#pending.delete(write));
    series.lastWrite = write;
    this.#pending.add(write);
  }

  async #write(series: Series): Promise<void> {
    const { metadata, count, lastTimestamp } = series.event;
    try {
      if (series.created) await this.#client.patch(events, metadata, { count, lastTimestamp });
      else await this.#client.create(events, series.event);
    } catch (error) {
      // Events expire after an hour, and a create may have succeeded though its answer was lost.
      if (series.created && isNotFound(error)) await this.#client.create(events, series.event);
      else if (!isAlreadyExists(error)) throw error;
    }
    series.created = true;
  }
}
