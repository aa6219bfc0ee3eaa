import { DiscardPolicy, type JetStreamManager, nanos, type NatsConnection, type NatsError, StorageType } from "nats";
import { answerTimeoutMs } from "./connection.ts";

export interface Stream {
  name: string;
  description: string;
  /** Its subjects begin with this. */
  root: string;
  mebibytes: number;
  /** How many of its events a service keeps while NATS is away. */
  buffered: number;
}

/** Wipe progress, and what machines say for themselves, are kept apart, so that no amount of them can push out a step. */
export const streams = {
  steps: {
    name: "INGOT_EVENTS",
    description: "Ingot's machine timelines",
    root: "ingot.events",
    mebibytes: 256,
    // One boot of 10,000 machines, in the service that sees most of it.
    buffered: 50_000,
  },
  progress: {
    name: "INGOT_PROGRESS",
    description: "The progress of wipes",
    root: "ingot.progress",
    mebibytes: 32,
    buffered: 10_000,
  },
  machines: {
    name: "INGOT_LOGS",
    description: "Events and logs from machines",
    root: "ingot.logs",
    mebibytes: 128,
    buffered: 10_000,
  },
} satisfies Record<string, Stream>;

const streamNotFound = 10059;
const day = 24 * 60 * 60 * 1000;

export function managerOf(connection: NatsConnection): Promise<JetStreamManager> {
  return connection.jetstreamManager({ timeout: answerTimeoutMs, checkAPI: false });
}

export async function streamExists(manager: JetStreamManager, { name }: Stream): Promise<boolean> {
  try {
    await manager.streams.info(name);
    return true;
  } catch (error) {
    if ((error as NatsError).api_error?.err_code === streamNotFound) return false;
    throw error;
  }
}

/** Creates the stream if it is missing. One that exists is left alone, so an operator's own limits stay. */
export async function ensureStream(connection: NatsConnection, stream: Stream): Promise<void> {
  const manager = await managerOf(connection);
  if (await streamExists(manager, stream)) return;
  // Services race to get here, which is harmless: adding an identical stream twice succeeds.
  await manager.streams.add({
    name: stream.name,
    description: stream.description,
    subjects: [`${stream.root}.>`],
    storage: StorageType.File,
    discard: DiscardPolicy.Old,
    max_bytes: stream.mebibytes * 1024 * 1024,
    max_age: nanos(14 * day),
    max_msgs_per_subject: 500,
    max_msg_size: 16 * 1024,
  });
}
