import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type MachineEvent, Step } from "@ingot/proto";
import type { NatsConnection } from "nats";
import { type Endpoint, explain, isLoginFault, withConnection } from "./connection.ts";
import { batchStorer, type Outgoing } from "./store-batch.ts";
import { ensureStream, type Stream } from "./stream.ts";

export interface TimelineLog {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

export interface PublisherOptions {
  endpoint: Endpoint;
  stream: Stream;
  source: string;
  log: TimelineLog;
  maxBuffered: number;
  flushMs: number;
}

const batchSize = 256;
/** After a batch, events gather for this long. A trip to NATS costs both sides as much as ten events in it. */
const gatherMs = 50;
const firstRetryMs = 100;
const longestRetryMs = 2000;

/** Delivers events in the background, and holds the newest of them while NATS is away. */
export class Publisher {
  published = 0;
  dropped = 0;
  link: "connecting" | "up" | "down" = "connecting";

  readonly #options: PublisherOptions;
  readonly #halt = new AbortController();
  readonly #idPrefix = randomBytes(9).toString("base64url");
  readonly #running: Promise<void>;
  #lastId = 0;
  #waiting: Outgoing[] = [];
  #inFlight = 0;
  #retryMs = firstRetryMs;
  #stopping = false;
  #gathering = false;
  /** What is waiting must not wait for more. */
  #urgent = false;
  #wake: (() => void) | undefined;

  constructor(options: PublisherOptions) {
    this.#options = options;
    this.#running = this.#run();
  }

  get buffered(): number {
    return this.#waiting.length + this.#inFlight;
  }

  add(event: MachineEvent): void {
    this.#waiting.push({ id: `${this.#idPrefix}.${++this.#lastId}`, event });
    this.#trim();
    // A machine is restarted for want of this step, so a crash must have the least chance to lose it.
    if (event.step === Step.BOOTING_ENVIRONMENT || this.#waiting.length >= batchSize) this.#urgent = true;
    if (this.#urgent || !this.#gathering) this.#wake?.();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    this.#wake?.();
    const worthWaiting = this.link !== "down" && this.buffered > 0;
    const deadline = setTimeout(() => this.#halt.abort(), worthWaiting ? this.#options.flushMs : 0);
    const halted = new Promise((resolve) => this.#halt.signal.addEventListener("abort", resolve));
    if (!this.#halt.signal.aborted) await Promise.race([this.#running, halted]);
    clearTimeout(deadline);
    this.#halt.abort();
    this.dropped += this.buffered;
    this.#waiting = [];
    this.#inFlight = 0;
    this.link = "down";
  }

  #trim(): void {
    for (; this.#waiting.length > this.#options.maxBuffered; this.dropped++) this.#waiting.shift();
  }

  async #run(): Promise<void> {
    const { endpoint, source, log } = this.#options;
    const { signal } = this.#halt;
    let loginRefused = false;
    do {
      try {
        await withConnection(endpoint, source, signal, (connection) => this.#deliver(connection));
      } catch (error) {
        if (this.#stopping) return;
        // A refused login is news even in an outage: waiting will not mend it.
        if (this.link !== "down" || (isLoginFault(error) && !loginRefused)) {
          log.warn({ nats: endpoint.label, cause: explain(error) }, "NATS is unavailable; timeline steps are buffered");
        }
        loginRefused = isLoginFault(error);
        this.link = "down";
        await sleep(this.#retryMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
        this.#retryMs = Math.min(this.#retryMs * 2, longestRetryMs);
      }
    } while (!this.#stopping);
  }

  /** Returns only when stopping with nothing left to send. */
  async #deliver(connection: NatsConnection): Promise<void> {
    await ensureStream(connection, this.#options.stream);
    void connection.closed().then(() => this.#wake?.());
    const store = batchStorer(connection);
    while (!connection.isClosed()) {
      const sends = this.#waiting.length > 0;
      if (sends) await this.#sendBatch(store);
      this.#markUp();
      if (sends && !this.#urgent && !this.#stopping) await this.#gather();
      if (this.#waiting.length > 0) continue;
      if (this.#stopping) return;
      if (!connection.isClosed()) await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    throw new Error("the connection closed");
  }

  async #gather(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    this.#wake = () => resolve(undefined);
    const timer = setTimeout(this.#wake, gatherMs);
    this.#gathering = true;
    await promise;
    this.#gathering = false;
    clearTimeout(timer);
  }

  #markUp(): void {
    if (this.link === "up" || this.#halt.signal.aborted) return;
    this.link = "up";
    this.#retryMs = firstRetryMs;
    this.#options.log.info({ nats: this.#options.endpoint.label, dropped: this.dropped }, "Connected to NATS");
  }

  async #sendBatch(store: ReturnType<typeof batchStorer>): Promise<void> {
    const batch = this.#waiting.splice(0, batchSize);
    this.#inFlight = batch.length;
    this.#urgent = this.#waiting.length > 0;
    const { unsent, fault } = await store(batch);
    // `stop` has already counted this batch as dropped.
    this.#halt.signal.throwIfAborted();

    this.#inFlight = 0;
    this.published += batch.length - unsent.length;
    if (!fault) return;
    this.#waiting.unshift(...unsent);
    this.#trim();
    throw fault;
  }
}
