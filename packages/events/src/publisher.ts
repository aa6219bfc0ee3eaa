import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { toBinary } from "@bufbuild/protobuf";
import { type MachineEvent, MachineEventSchema } from "@ingot/proto";
import type { NatsConnection } from "nats";
import { answerTimeoutMs, type Endpoint, explain, isLoginFault, withConnection } from "./connection.ts";
import { ensureStream, type Stream } from "./stream.ts";
import { subjectOf } from "./subjects.ts";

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

interface Outgoing {
  /** Lets NATS and readers drop the repeat when an event is sent again after a lost acknowledgement. */
  id: string;
  event: MachineEvent;
}

const batchSize = 256;
const firstRetryMs = 100;
const longestRetryMs = 2000;

/** Delivers events in the background, and holds the newest of them while NATS is away. */
export class Publisher {
  published = 0;
  dropped = 0;
  link: "connecting" | "up" | "down" = "connecting";

  readonly #options: PublisherOptions;
  readonly #halt = new AbortController();
  readonly #idPrefix = randomUUID();
  readonly #running: Promise<void>;
  #lastId = 0;
  #waiting: Outgoing[] = [];
  #inFlight = 0;
  #retryMs = firstRetryMs;
  #stopping = false;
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
    this.#wake?.();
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
    while (!connection.isClosed()) {
      if (this.#waiting.length > 0) await this.#sendBatch(connection);
      this.#markUp();
      if (this.#waiting.length > 0) continue;
      if (this.#stopping) return;
      if (!connection.isClosed()) await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    throw new Error("the connection closed");
  }

  #markUp(): void {
    if (this.link === "up" || this.#halt.signal.aborted) return;
    this.link = "up";
    this.#retryMs = firstRetryMs;
    this.#options.log.info({ nats: this.#options.endpoint.label, dropped: this.dropped }, "Connected to NATS");
  }

  async #sendBatch(connection: NatsConnection): Promise<void> {
    const stream = connection.jetstream({ timeout: answerTimeoutMs });
    const batch = this.#waiting.splice(0, batchSize);
    this.#inFlight = batch.length;
    const results = await Promise.allSettled(
      batch.map(({ id, event }) =>
        stream.publish(subjectOf(event), toBinary(MachineEventSchema, event), { msgID: id }),
      ),
    );
    // `stop` has already counted this batch as dropped.
    this.#halt.signal.throwIfAborted();

    const unsent = batch.filter((_, index) => results[index]?.status === "rejected");
    this.#inFlight = 0;
    this.published += batch.length - unsent.length;
    this.#waiting.unshift(...unsent);
    this.#trim();
    const failure = results.find((result) => result.status === "rejected");
    if (failure) throw failure.reason;
  }
}
