import { messageOf } from "@ingot/kube";
import type { Logger } from "pino";
import { Sequence, type Part } from "./parts.ts";

/** Owns the process: its signals, its fatal errors and its exit code. */
export class Supervisor {
  readonly #log: Logger;
  readonly #drainMs: number;
  #sequence: Sequence | undefined;
  #draining = false;
  #exitCode = 0;

  constructor(log: Logger, drainMs: number) {
    this.#log = log;
    this.#drainMs = drainMs;
    for (const signal of ["SIGTERM", "SIGINT"]) {
      process.on(signal, () => {
        log.info({ signal }, "Draining");
        void this.#exit();
      });
    }
    // Unhandled rejections arrive here too. After a bug, only a log line with the stack is safe to attempt.
    process.on("uncaughtException", (error) => {
      log.fatal({ err: error }, messageOf(error));
      process.exit(1);
    });
  }

  /** Why the service is not ready. */
  obstacles(): string[] {
    return this.#draining ? ["draining"] : (this.#sequence?.notReady() ?? ["starting"]);
  }

  async run(parts: readonly Part[]): Promise<never> {
    this.#sequence = new Sequence(parts, this.#log);
    try {
      if (await this.#sequence.start()) this.#log.info("Started");
    } catch (error) {
      this.fail(error);
    }
    return new Promise<never>(() => undefined);
  }

  fail(error: unknown): void {
    this.#log.fatal(messageOf(error));
    this.#log.debug({ err: error }, "Where it failed");
    this.#exitCode = 1;
    void this.#exit();
  }

  async #exit(): Promise<void> {
    // Ctrl-C reaches us from the terminal and again from a parent, so a second signal changes nothing.
    if (this.#draining) return;
    this.#draining = true;
    setTimeout(() => {
      this.#log.fatal(`Gave up waiting for ${this.#sequence?.current ?? "a part"} to stop after ${this.#drainMs} ms`);
      process.exit(1);
    }, this.#drainMs);

    const clean = (await this.#sequence?.stop()) ?? true;
    this.#log.info("Stopped");
    process.exit(clean ? this.#exitCode : 1);
  }
}
