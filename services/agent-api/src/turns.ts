import { AsyncLocalStorage } from "node:async_hooks";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { Locks, Slots } from "@ingot/kube";
import { Gauge, type Registry } from "prom-client";

const callsAtOnce = 16;

/** Inside the 30 seconds that an agent waits for an answer, so that no work is done for one that has given up. */
const longestWaitMs = 25_000;

const arrivals = new AsyncLocalStorage<number>();

/** Makes all of a call's waits count from its arrival. */
export const notingArrival: Interceptor = (next) => (request) => arrivals.run(performance.now(), next, request);

const waited = (): number => performance.now() - (arrivals.getStore() ?? performance.now());

const tooBusy = (): Error =>
  new ConnectError("agent-api is busy with other machines. Try again.", Code.ResourceExhausted);

/**
 * Orders the calls that use the API server. When a whole hall is powered on, it is the machines under way that go
 * first: their wipes have time-outs, and each that finishes is switched off and closes its connection.
 */
export class Turns {
  readonly #locks = new Locks();
  readonly #slots = new Slots({ count: callsAtOnce, longestWaitMs, tooBusy });

  constructor(registry: Registry) {
    const slots = this.#slots;
    new Gauge({
      name: "ingot_agent_calls_waiting",
      help: "Calls from agents that wait for their turn at the API server.",
      registers: [registry],
      collect() {
        this.set(slots.waiting);
      },
    });
  }

  toRegister<T>(work: () => Promise<T>): Promise<T> {
    return this.#slots.run(work, { yields: true, waitedMs: waited() });
  }

  /** One at a time for each Server, or an agent's reports would make each other's writes conflict. */
  forServer<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.#locks.run(name, async () => {
      const waitedMs = waited();
      if (waitedMs >= longestWaitMs) throw tooBusy();
      return this.#slots.run(work, { waitedMs });
    });
  }
}
