import { DiscardPolicy, type JetStreamManager, nanos, type NatsConnection, type NatsError, StorageType } from "nats";
import { answerTimeoutMs } from "./connection.ts";
import { allSubjects } from "./subjects.ts";

export const streamName = "INGOT_EVENTS";

const streamNotFound = 10059;
const day = 24 * 60 * 60 * 1000;

export function managerOf(connection: NatsConnection): Promise<JetStreamManager> {
  return connection.jetstreamManager({ timeout: answerTimeoutMs, checkAPI: false });
}

export async function streamExists(manager: JetStreamManager): Promise<boolean> {
  try {
    await manager.streams.info(streamName);
    return true;
  } catch (error) {
    if ((error as NatsError).api_error?.err_code === streamNotFound) return false;
    throw error;
  }
}

/** Creates the stream if it is missing. One that exists is left alone, so an operator's own limits stay. */
export async function ensureStream(connection: NatsConnection): Promise<void> {
  const manager = await managerOf(connection);
  if (await streamExists(manager)) return;
  // Services race to get here, which is harmless: adding an identical stream twice succeeds.
  await manager.streams.add({
    name: streamName,
    description: "Ingot's machine timelines",
    subjects: [allSubjects],
    storage: StorageType.File,
    discard: DiscardPolicy.Old,
    max_bytes: 256 * 1024 * 1024,
    max_age: nanos(14 * day),
    max_msgs_per_subject: 500,
    max_msg_size: 16 * 1024,
  });
}
