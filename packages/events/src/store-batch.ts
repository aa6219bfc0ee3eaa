import { toBinary } from "@bufbuild/protobuf";
import { type MachineEvent, MachineEventSchema, Step } from "@ingot/proto";
import { createInbox, ErrorCode, headers, type Msg, type NatsConnection, NatsError } from "nats";
import { answerTimeoutMs } from "./connection.ts";
import { installsSubject, subjectOf } from "./subjects.ts";

export interface Outgoing {
  /** Lets NATS and readers drop the repeat when an event is sent again after a lost acknowledgement. */
  id: string;
  event: MachineEvent;
}

/** `fault` is the first reason why an event is in `unsent`. */
interface Stored {
  unsent: Outgoing[];
  fault?: Error;
}

function faultIn(answer: Msg): Error | undefined {
  if (answer.data.length === 0) return NatsError.errorForCode(ErrorCode.NoResponders);
  const { error } = answer.json<{ error?: { description?: string } }>();
  return error && new Error(error.description);
}

/**
 * Gives the way to store batches on this connection, one at a time. JetStream acknowledges every event. The client's own
 * `publish` spends a timer, a stack trace and several promises on each; here a batch shares them.
 */
export function batchStorer(connection: NatsConnection): (batch: Outgoing[]) => Promise<Stored> {
  const inbox = `${createInbox()}.`;
  /** By the subject of their acknowledgement. */
  const unanswered = new Map<string, Outgoing>();
  const stored = new Set<Outgoing>();
  let sent = 0;
  let fault: Error | undefined;
  let finish: ((cause?: Error) => void) | undefined;

  connection.subscribe(`${inbox}*`, {
    callback(error, answer) {
      if (error) return finish?.(error);
      const outgoing = unanswered.get(answer.subject);
      if (!outgoing) return;
      unanswered.delete(answer.subject);
      try {
        const refusal = faultIn(answer);
        if (refusal) throw refusal;
        stored.add(outgoing);
      } catch (refusal) {
        fault ??= refusal as Error;
      }
      if (unanswered.size === 0) finish?.();
    },
  });
  void connection.closed().then(() => finish?.(new Error("the connection closed")));

  return (batch) =>
    new Promise((resolve) => {
      const deadline = setTimeout(() => finish?.(NatsError.errorForCode(ErrorCode.Timeout)), answerTimeoutMs);
      finish = (cause) => {
        clearTimeout(deadline);
        resolve({ unsent: batch.filter((outgoing) => !stored.has(outgoing)), fault: fault ?? cause });
        unanswered.clear();
        stored.clear();
        fault = finish = undefined;
      };
      try {
        for (const outgoing of batch) {
          const options = { reply: `${inbox}${++sent}`, headers: headers() };
          options.headers.set("Nats-Msg-Id", outgoing.id);
          unanswered.set(options.reply, outgoing);
          const bytes = toBinary(MachineEventSchema, outgoing.event);
          if (outgoing.event.step === Step.INSTALLED) connection.publish(installsSubject, bytes);
          connection.publish(subjectOf(outgoing.event), bytes, options);
        }
      } catch (error) {
        finish(error as Error);
      }
    });
}
