import type { MachineEvent } from "@ingot/proto";
import { DeliverPolicy, type Msg, type NatsConnection } from "nats";
import { answerTimeoutMs } from "./connection.ts";
import { decodeEvent, idOf, readStored, type TimelineQuery } from "./read.ts";
import { ensureStream, streams } from "./stream.ts";
import { subjectsFor } from "./subjects.ts";

export type EventsHandler = (events: MachineEvent[]) => void;

/** How many ids are remembered, to drop what a service sends twice. */
const idsKept = 10_000;

/** A frozen server closes nothing, so it is asked for a sign of life. Never resolves. */
async function untilLost(connection: NatsConnection): Promise<never> {
  const closed = connection.closed().then((error) => Promise.reject(error ?? new Error("the connection closed")));
  const after = (ms: number): Promise<"late"> => new Promise((resolve) => setTimeout(resolve, ms, "late").unref());
  while (true) {
    await Promise.race([closed, after(answerTimeoutMs)]);
    if ((await Promise.race([closed, connection.flush(), after(answerTimeoutMs)])) === "late") {
      throw Object.assign(new Error("no answer"), { code: "TIMEOUT" });
    }
  }
}

/** Gives one machine's stored events at once, even if there are none, and then each new one. */
export async function followMachine(
  connection: NatsConnection,
  query: TimelineQuery,
  handler: EventsHandler,
): Promise<never> {
  const seen = new Set<string>();
  const deliver = (message: Msg): void => {
    const [id, event] = [idOf(message), decodeEvent(message)];
    if (!event || (id && seen.has(id))) return;
    if (id) seen.add(id);
    if (seen.size > idsKept) seen.delete(seen.values().next().value ?? "");
    handler([event]);
  };
  // Subscribed before the stored ones are read, so that none falls between the two.
  let early: Msg[] | undefined = [];
  for (const stream of Object.values(streams)) {
    for (const subject of subjectsFor(stream, query.server, query.macs, query.logs ?? false)) {
      connection.subscribe(subject, {
        callback: (error, message) => {
          if (error) void connection.close();
          else if (early) early.push(message);
          else deliver(message);
        },
      });
    }
  }
  const stored = await readStored(connection, query);
  for (const { id } of stored) seen.add(id);
  handler(stored.map(({ event }) => event));
  early.forEach(deliver);
  early = undefined;
  return untilLost(connection);
}

/** Gives nothing once it is connected, then every machine's steps since then, and each new one. */
export async function followFleet(connection: NatsConnection, since: Date, handler: EventsHandler): Promise<never> {
  await ensureStream(connection, streams.steps);
  const consumer = await connection.jetstream({ timeout: answerTimeoutMs }).consumers.get(streams.steps.name, {
    filterSubjects: `${streams.steps.root}.>`,
    deliver_policy: DeliverPolicy.StartTime,
    opt_start_time: since.toISOString(),
  });
  handler([]);
  const messages = await consumer.consume({
    callback: (message) => {
      const event = decodeEvent(message);
      if (event) handler([event]);
    },
  });
  try {
    return await untilLost(connection);
  } finally {
    messages.stop();
  }
}
