import { setTimeout as sleep } from "node:timers/promises";
import type { MachineEvent } from "@ingot/proto";
import { type Endpoint, withConnection } from "./connection.ts";
import { decodeEvent } from "./read.ts";
import { installsSubject } from "./subjects.ts";

const redialMs = 1000;

export type InstallHandler = (install: Pick<MachineEvent, "server" | "allocation">) => void;

/** Tells of each install that ends while NATS can be reached, until `signal` aborts. */
export async function followInstalls(
  endpoint: Endpoint,
  source: string,
  signal: AbortSignal,
  handler: InstallHandler,
): Promise<void> {
  while (!signal.aborted) {
    // The publisher is the one to log an outage.
    await withConnection(endpoint, source, signal, async (connection) => {
      for await (const message of connection.subscribe(installsSubject)) {
        const event = decodeEvent(message);
        if (event) handler(event);
      }
    }).catch(() => undefined);
    await sleep(redialMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
  }
}
