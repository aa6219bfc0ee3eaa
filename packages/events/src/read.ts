import { fromBinary } from "@bufbuild/protobuf";
import { type MachineEvent, MachineEventSchema } from "@ingot/proto";
import { AckPolicy, type JetStreamManager, type JsMsg, type Msg, nanos, type NatsConnection } from "nats";
import { answerTimeoutMs } from "./connection.ts";
import { timeOf } from "./event.ts";
import { managerOf, streamExists, streams } from "./stream.ts";
import { subjectsFor } from "./subjects.ts";

export interface TimelineQuery {
  server: string;
  /** The Server's MACs, which find the steps from before it had a name. */
  macs: readonly string[];
  since?: Date | undefined;
  /** Also the lines of the machine's own log. */
  logs?: boolean | undefined;
}

async function fetchAll(manager: JetStreamManager, streamName: string, filter: string): Promise<JsMsg[]> {
  const { name, num_pending: pending } = await manager.consumers.add(streamName, {
    filter_subject: filter,
    ack_policy: AckPolicy.None,
    mem_storage: true,
    inactive_threshold: nanos(6 * answerTimeoutMs),
  });
  const messages: JsMsg[] = [];
  if (pending > 0) {
    const consumer = await manager.jetstream().consumers.get(streamName, name);
    for await (const message of await consumer.fetch({ max_messages: pending, expires: answerTimeoutMs })) {
      messages.push(message);
    }
  }
  // Had the server stalled halfway, this would fail, so a cut-off timeline is never returned as whole.
  await manager.consumers.delete(streamName, name);
  return messages;
}

export function decodeEvent({ data }: Pick<Msg, "data">): MachineEvent | undefined {
  try {
    const event = fromBinary(MachineEventSchema, data);
    return Number.isNaN(new Date(timeOf(event)).getTime()) ? undefined : event;
  } catch {
    // Whoever can reach NATS can write to it. One foreign message must not hide a timeline.
    return undefined;
  }
}

/** Empty for a message that no service sent. */
export const idOf = ({ headers }: Pick<Msg, "headers">): string => headers?.get("Nats-Msg-Id") ?? "";

/** Oldest first. */
export async function readStored(
  connection: NatsConnection,
  query: TimelineQuery,
): Promise<{ id: string; event: MachineEvent }[]> {
  const manager = await managerOf(connection);

  // A consumer per filter: one with several needs nats-server 2.10. The server drops a message that is
  // sent again only within two minutes of the first, so repeats are also dropped here, by their id.
  const unique = new Map<string, JsMsg>();
  for (const stream of Object.values(streams)) {
    if (!(await streamExists(manager, stream))) continue;
    for (const filter of subjectsFor(stream, query.server, query.macs, query.logs ?? false)) {
      for (const message of await fetchAll(manager, stream.name, filter)) {
        const id = idOf(message) || `${stream.name}.${message.seq}`;
        if (!unique.has(id)) unique.set(id, message);
      }
    }
  }
  return [...unique]
    .flatMap(([id, message]) => {
      const event = decodeEvent(message);
      return event ? [{ id, event, ms: timeOf(event), sequence: message.seq }] : [];
    })
    .filter(({ ms }) => ms >= (query.since?.getTime() ?? -Infinity))
    .sort((a, b) => a.ms - b.ms || a.sequence - b.sequence);
}
