import type { MachineEvent } from "@ingot/proto";
import type { NatsConnection } from "nats";
import { explain, isLoginFault, parseEndpoint, withConnection } from "./connection.ts";
import { eventOf, type StepReport } from "./event.ts";
import { type EventsHandler, followFleet, followMachine } from "./follow.ts";
import { followInstalls, type InstallHandler } from "./installs.ts";
import type { NatsLogin } from "./login.ts";
import { Publisher, type TimelineLog } from "./publisher.ts";
import { readStored, type TimelineQuery } from "./read.ts";
import { type Stream, streams } from "./stream.ts";
import { streamOf } from "./subjects.ts";

export interface TimelineOptions {
  /** `nats://HOST:PORT` or `HOST:PORT`. Empty turns the timeline off. */
  url: string | undefined;
  /** Asked at every dial, so a login that comes late or changes needs no restart. */
  login?: () => NatsLogin | undefined;
  /** The name of the service, recorded in each event. */
  source: string;
  log: TimelineLog;
  /** How many events wait while NATS is away. Beyond that, the oldest are dropped. */
  maxBuffered?: number;
  /** How long `stop` waits for a connected NATS to take the last events. */
  flushMs?: number;
}

interface TimelineCounts {
  /** Stored by NATS. */
  published: number;
  /** Lost for good: pushed out of the buffer, still waiting at the stop, or naming no machine. */
  dropped: number;
  buffered: number;
  connected: boolean;
}

export interface Timeline {
  readonly name: string;
  /** Begins to connect and returns at once: no service waits for NATS. */
  start(): Promise<void>;
  stop(): Promise<void>;
  /** Never throws and never waits. */
  publish(report: StepReport): void;
  /** One machine's steps, oldest first. Rejects when NATS cannot be reached. */
  read(query: TimelineQuery): Promise<MachineEvent[]>;
  /** The same in one call of `handler`, and then each new step, until `signal` aborts. Rejects when NATS is lost. */
  follow(query: TimelineQuery, signal: AbortSignal, handler: EventsHandler): Promise<void>;
  /** Like `follow`, for the steps of every machine, without progress and logs. */
  followFleet(since: Date, signal: AbortSignal, handler: EventsHandler): Promise<void>;
  /** Tells of installs as any service reports them, until the stop. Some are missed, such as all while NATS is away. */
  onInstall(handler: InstallHandler): void;
  counts(): TimelineCounts;
}

export function openTimeline(options: TimelineOptions): Timeline {
  const { url, login, source, log, maxBuffered, flushMs = 500 } = options;
  const endpoint = url ? { ...parseEndpoint(url), login } : undefined;
  const stopped = new AbortController();
  /** One for each stream, so that a flood of logs fills no buffer but its own. */
  const publishers = new Map<Stream, Publisher>();
  const total = (count: "published" | "dropped" | "buffered"): number =>
    [...publishers.values()].reduce((sum, publisher) => sum + publisher[count], 0);
  let refused = 0;

  // Made on first use, so that a program that only reads holds no connection between reads.
  function running(stream: Stream): Publisher | undefined {
    if (!endpoint || stopped.signal.aborted) return undefined;
    const publisher =
      publishers.get(stream) ??
      new Publisher({ endpoint, stream, source, log, maxBuffered: maxBuffered ?? stream.buffered, flushMs });
    publishers.set(stream, publisher);
    return publisher;
  }

  async function asking<T>(signal: AbortSignal, use: (connection: NatsConnection) => Promise<T>): Promise<T> {
    if (!endpoint) throw new Error("Timelines are off because no NATS URL is set. Set --nats-url.");
    try {
      return await withConnection(endpoint, source, signal, use);
    } catch (cause) {
      const remedy = isLoginFault(cause)
        ? "Check the Secret that holds it, or the URL."
        : "Check that nats-server runs there with JetStream on.";
      throw new Error(`Cannot read timelines from NATS at ${endpoint.label}: ${explain(cause)}. ${remedy}`, { cause });
    }
  }

  async function following(asked: AbortSignal, use: (connection: NatsConnection) => Promise<never>): Promise<void> {
    const signal = AbortSignal.any([asked, stopped.signal]);
    await asking(signal, use).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }

  return {
    name: "timeline",
    start() {
      running(streams.steps);
      return Promise.resolve();
    },
    async stop() {
      stopped.abort();
      await Promise.all([...publishers.values()].map((publisher) => publisher.stop()));
    },
    publish(report) {
      if (!endpoint) return;
      const event = eventOf(report, source, Date.now());
      const target = running(streamOf(report.step));
      if (event && target) target.add(event);
      else refused++;
    },
    read: (query) =>
      asking(stopped.signal, async (connection) => (await readStored(connection, query)).map(({ event }) => event)),
    follow: (query, signal, handler) => following(signal, (connection) => followMachine(connection, query, handler)),
    followFleet: (since, signal, handler) => following(signal, (connection) => followFleet(connection, since, handler)),
    onInstall(handler) {
      if (endpoint) void followInstalls(endpoint, source, stopped.signal, handler);
    },
    counts: () => ({
      published: total("published"),
      dropped: refused + total("dropped"),
      buffered: total("buffered"),
      connected: publishers.get(streams.steps)?.link === "up",
    }),
  };
}
