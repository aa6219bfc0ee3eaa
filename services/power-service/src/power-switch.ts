import { setTimeout as sleep } from "node:timers/promises";
import { BmcError, type Power, type PxeMode } from "@ingot/bmc";
import { checkDeadlines } from "@ingot/kube";
import type { Connection } from "./drivers.ts";
import { PowerFault } from "./fault.ts";

const tries = 5;
const mostReadings = 100;
/** How long the chassis gets to follow, after each time that the command is sent. */
const patienceMs = [1000, 2000, 4000, 8000];

export interface Order {
  /** Throws unless an uncached read shows that the command is still wanted. */
  permit: () => Promise<unknown>;
  /** Set to make the next boot a network boot. */
  pxe?: PxeMode;
  /** The network boot was set a moment ago, so only a repeat of the command sets it again. */
  pxeIsSet?: boolean;
}

/** A BMC for the length of one visit, taken at its word for nothing. */
export class PowerSwitch {
  /** Undefined if the latest reading failed. */
  lastRead: Power | undefined;
  readonly #connection: Connection;
  readonly #signal: AbortSignal;

  constructor(connection: Connection, signal: AbortSignal) {
    this.#connection = connection;
    this.#signal = signal;
  }

  async read(): Promise<Power> {
    const { bmc, lead } = this.#connection;
    this.lastRead = undefined;
    let balance = 0;
    for (let readings = 0; readings < mostReadings; readings++) {
      balance += (await this.#retry(() => bmc.power())) === "on" ? 1 : -1;
      if (Math.abs(balance) === lead) return (this.lastRead = balance > 0 ? "on" : "off");
    }
    throw new BmcError("BadResponse", "The BMC's power readings contradict each other. If this lasts, reset it.");
  }

  /** Resolves once the power has been read back as `to`. */
  async turn(to: Power, { permit, pxe, pxeIsSet = false }: Order): Promise<void> {
    const { bmc } = this.#connection;
    const command = (send: () => Promise<void>): Promise<void> =>
      this.#retry(async () => {
        await permit();
        checkDeadlines();
        this.#signal.throwIfAborted();
        await send();
      });

    for (const [attempt, waitMs] of patienceMs.entries()) {
      // A BMC forgets the boot device after a minute without a start.
      if (pxe && (attempt > 0 || !pxeIsSet)) await command(() => bmc.bootFromNetworkOnce(pxe));
      await command(() => bmc.setPower(to));
      if (await this.#reaches(to, waitMs)) return;
    }
    throw new PowerFault(
      "PowerUnchanged",
      `The BMC accepted "power ${to}" ${patienceMs.length} times, but the machine did not follow. ` +
        `Check its power supplies and the BMC's event log, or reset the BMC.`,
    );
  }

  async #reaches(wanted: Power, withinMs: number): Promise<boolean> {
    const deadline = performance.now() + withinMs;
    for (let pauseMs = 125; (await this.read()) !== wanted; pauseMs = Math.min(2 * pauseMs, 1000)) {
      if (performance.now() >= deadline) return false;
      await sleep(pauseMs, undefined, { signal: this.#signal });
    }
    return true;
  }

  async #retry<T>(call: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      this.#signal.throwIfAborted();
      try {
        return await call();
      } catch (error) {
        const mayRetry = error instanceof BmcError && error.transient && error.retryInMs === 0;
        if (!mayRetry || attempt === tries) throw error;
      }
      await sleep(25 * 2 ** attempt, undefined, { signal: this.#signal });
    }
  }
}
