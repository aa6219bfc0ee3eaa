import { type Outcome, transient } from "../outcome.ts";
import type { Subject } from "../types.ts";
import type { Job, Limits } from "./protocol.ts";
import { Sandbox } from "./sandbox.ts";

const SANDBOXES = 2;
const IDLE_MS = 60_000;

const stopped = transient("The policy engine was stopped before it had an answer.");

interface Task {
  job: Job;
  subject: Subject | undefined;
  signal: AbortSignal;
  resolve: (outcome: Outcome) => void;
}

interface Slot {
  sandbox?: Sandbox;
  task?: Task;
  idle?: NodeJS.Timeout;
}

/** Queues jobs for a few sandboxes, and starts, replaces and retires those. */
export class SandboxPool {
  readonly #limits: Limits;
  readonly #slots = Array.from({ length: SANDBOXES }, (): Slot => ({}));
  readonly #queue: Task[] = [];
  #stopping = new AbortController();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Aborted by the next `stop`. A job that follows on from an earlier one passes the signal of that time. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  run(job: Job, subject?: Subject, signal = this.signal): Promise<Outcome> {
    if (signal.aborted) return Promise.resolve(stopped);
    return new Promise((resolve) => {
      this.#queue.push({ job, subject, signal, resolve });
      this.#dispatch();
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#stopping = new AbortController();
    for (const task of this.#queue.splice(0)) task.resolve(stopped);
    await Promise.all(this.#slots.map((slot) => this.#retire(slot)));
  }

  #dispatch(): void {
    const free = this.#slots.filter(({ task }) => !task);
    if (free.length === 0) return;
    // One policy never has both sandboxes, so a runaway leaves one to the rest however often it is asked for.
    const running = this.#slots.map(({ task }) => task?.job.policy.text);
    const index = this.#queue.findIndex(({ job }) => !running.includes(job.policy.text));
    const [task] = index < 0 ? [] : this.#queue.splice(index, 1);
    if (!task) return;
    const warm = free.filter(({ sandbox }) => sandbox?.alive);
    const slot = warm.find(({ sandbox }) => sandbox?.holds(task.subject)) ?? warm[0] ?? free[0];
    if (slot) void this.#work(slot, task);
    this.#dispatch();
  }

  async #work(slot: Slot, task: Task): Promise<void> {
    slot.task = task;
    const outcome = await this.#runIn(slot, task).catch((error: unknown) =>
      transient(`The policy's sandbox cannot be run (${(error as NodeJS.ErrnoException).code ?? "no reason given"}).`),
    );
    slot.task = undefined;
    slot.idle = setTimeout(() => void this.#retire(slot), IDLE_MS).unref();
    task.resolve(outcome);
    this.#dispatch();
  }

  async #runIn(slot: Slot, { job, subject, signal }: Task): Promise<Outcome> {
    clearTimeout(slot.idle);
    if (!slot.sandbox?.alive) {
      const { entryFile } = await import("./entry.ts");
      if (signal.aborted) return stopped;
      slot.sandbox = new Sandbox(entryFile, this.#limits);
    }
    return slot.sandbox.run(job, subject);
  }

  async #retire({ sandbox, idle }: Slot): Promise<void> {
    clearTimeout(idle);
    await sandbox?.stop(stopped);
  }
}
