import { setMaxListeners } from "node:events";
import { systemClock, type Backoff, type Clock } from "./clock.ts";
import { ApiError, isAlreadyExists, isConflict } from "./errors.ts";
import { anySignal, currentFence, fenced } from "./fence.ts";
import { silentLog, type Log } from "./log.ts";
import { WorkQueue } from "./queue.ts";

/** Someone must act, so the key is not retried until it is enqueued again. */
export class Stalled extends Error {
  override readonly name = "Stalled";
  readonly reason: string;

  constructor(reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

export interface Outcome {
  /** Milliseconds until the key is looked at again, even if nothing changes. */
  recheckIn?: number;
}

export const done: Outcome = {};

export function recheckIn(ms: number): Outcome {
  return { recheckIn: ms };
}

type Result = "done" | "recheck" | "stalled" | "conflict" | "error" | "interrupted";

export interface ControllerMetrics {
  depth(controller: string, depth: number): void;
  reconciled(controller: string, result: Result, seconds: number): void;
}

export interface ControllerOptions {
  name: string;
  /** Returning nothing means `done`. Once the signal has fired, its Kubernetes writes fail. */
  reconcile: (key: string, signal: AbortSignal) => Promise<Outcome | undefined> | Promise<void>;
  concurrency?: number;
  /** For errors other than conflicts. */
  backoff?: Backoff;
  log?: Log;
  metrics?: ControllerMetrics;
  clock?: Clock;
}

export interface Controller {
  readonly name: string;
  /** Keys are kept while the controller is not running. */
  enqueue: (key: string, afterMs?: number) => void;
  start(): Promise<void>;
  /** Running reconciles get a moment to finish, and then their signal fires. It can be started again. */
  stop(): Promise<void>;
}

const conflictBackoff = { firstMs: 10, maxMs: 2000 };
const stopGraceMs = 3000;

export function controller(options: ControllerOptions): Controller {
  const { name, reconcile, metrics, concurrency = 8, log = silentLog, clock = systemClock } = options;
  const { backoff = { firstMs: 250, maxMs: 60_000 } } = options;
  const queue = new WorkQueue({ concurrency, clock, onDepth: (depth) => metrics?.depth(name, depth) });
  let interrupt = new AbortController();

  function failed(key: string, error: unknown): Result {
    const fields = { controller: name, key };
    if (error instanceof Stalled) {
      queue.forget(key);
      log.warn({ ...fields, reason: error.reason }, error.message);
      return "stalled";
    }
    // The cache was behind. It soon will not be, so this is routine.
    if (isConflict(error) || isAlreadyExists(error)) {
      queue.retry(key, conflictBackoff);
      log.debug(fields, "Lost a race; retrying");
      return "conflict";
    }
    const retryInMs = queue.retry(key, backoff);
    const cause = error instanceof ApiError ? { error: error.message } : { err: error };
    log.error({ ...fields, ...cause, retryInMs }, "Reconcile failed");
    return "error";
  }

  async function attempt(key: string, signal: AbortSignal): Promise<Result> {
    try {
      signal.throwIfAborted();
      const outcome = (await fenced(signal, () => reconcile(key, signal))) as Outcome | undefined;
      queue.forget(key);
      if (outcome?.recheckIn === undefined) return "done";
      queue.addAfter(key, outcome.recheckIn);
      return "recheck";
    } catch (error) {
      if (!signal.aborted) return failed(key, error);
      queue.addAfter(key, backoff.firstMs);
      return "interrupted";
    }
  }

  return {
    name,
    enqueue: (key, afterMs) => (afterMs ? queue.addAfter(key, afterMs) : queue.add(key)),
    start() {
      interrupt = new AbortController();
      const signal = anySignal(interrupt.signal, currentFence());
      setMaxListeners(0, signal);
      queue.start(async (key) => {
        const startedAt = clock.now();
        const result = await attempt(key, signal);
        const ms = clock.now() - startedAt;
        metrics?.reconciled(name, result, ms / 1000);
        log.debug({ controller: name, key, result, ms: Math.round(ms) }, "Reconciled");
      });
      return Promise.resolve();
    },
    async stop() {
      const cancel = clock.after(stopGraceMs, () => interrupt.abort(new Error(`${name} is stopping.`)));
      await queue.drain();
      cancel();
    },
  };
}
