import { messageOf, type Log } from "@ingot/kube";

/** Something a service starts and stops: a cache, a controller, a listener. */
export interface Part {
  readonly name: string;
  /** The next part starts once this has resolved. A failure ends the service. */
  start(): Promise<void> | void;
  /** Also called if `start` failed or is still waiting. */
  stop(): Promise<void> | void;
  /** Without it, a part is ready once it has started. */
  ready?(): boolean;
  /** While this is true, the service is ready without the later parts: they cannot start until it gets traffic. */
  suffices?(): boolean;
}

/** One run of some parts: started in order, stopped in reverse. */
export class Sequence {
  readonly #parts: readonly Part[];
  readonly #log: Log;
  readonly #begun: Part[] = [];
  #started = 0;
  #stopping = false;

  constructor(parts: readonly Part[], log: Log) {
    this.#parts = parts;
    this.#log = log;
  }

  /** Resolves with false if `stop` cut it short. */
  async start(): Promise<boolean> {
    const stopping = (): boolean => this.#stopping;
    for (const part of this.#parts) {
      if (stopping()) break;
      this.#begun.push(part);
      this.#log.debug({ part: part.name }, "Starting");
      try {
        await part.start();
        this.#started++;
      } catch (error) {
        if (!stopping()) throw new Error(`Cannot start ${part.name}: ${messageOf(error)}`, { cause: error });
      }
    }
    return !stopping();
  }

  /** Resolves with false if a part failed to stop. The rest are stopped all the same. */
  async stop(): Promise<boolean> {
    this.#stopping = true;
    let clean = true;
    for (let part = this.#begun.at(-1); part; part = this.#begun.at(-1)) {
      try {
        await part.stop();
      } catch (error) {
        clean = false;
        this.#log.error({ part: part.name, err: error }, "A part failed to stop");
      }
      this.#begun.pop();
    }
    return clean;
  }

  notReady(): string[] {
    const last = this.#parts.findIndex((part) => part.suffices?.());
    return this.#parts
      .slice(0, last < 0 ? undefined : last + 1)
      .filter((part, index) => index >= this.#started || part.ready?.() === false)
      .map(({ name }) => name);
  }

  /** While stopping, the part being waited for. */
  get current(): string | undefined {
    return this.#begun.at(-1)?.name;
  }
}
