import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** Loops that keep a flood up until it is disposed of. One that throws fails whatever waits on the flood. */
export class Load implements AsyncDisposable {
  readonly signal: AbortSignal;
  readonly #stop = new AbortController();
  readonly #loops: Promise<void>[] = [];

  constructor(outer: AbortSignal) {
    this.signal = AbortSignal.any([outer, this.#stop.signal]);
    setMaxListeners(0, this.signal);
  }

  /** `step` must end soon after `signal` aborts. */
  repeat(step: () => Promise<unknown>, pauseMs = 0): void {
    const loop = async (): Promise<void> => {
      while (!this.signal.aborted) {
        await step();
        await sleep(pauseMs);
      }
    };
    this.#loops.push(loop().catch((error: unknown) => this.#stop.abort(error)));
  }

  async until(isDone: () => boolean | Promise<boolean>): Promise<void> {
    while (!(await isDone())) {
      this.signal.throwIfAborted();
      await sleep(100);
    }
    this.signal.throwIfAborted();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#loops);
  }
}
