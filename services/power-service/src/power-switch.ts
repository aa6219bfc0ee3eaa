import { setTimeout as sleep } from "node:timers/promises";
import { BmcError, type Bmc, type BmcInventory, type Power, type PowerReading } from "@ingot/bmc";
import { checkDeadlines } from "@ingot/kube";
import type { Connection } from "./drivers.ts";
import { NotYet, PowerFault } from "./fault.ts";

const tries = 5;
const mostReadings = 100;
/** How long the chassis gets to follow, after each time that the command is sent. */
const patienceMs = [1000, 2000, 4000, 8000];
/** How long a BMC may say that the power is changing before that counts as a fault. */
const longestChangeMs = 60_000;

/** How old the uncached read before a power-on may be. It was made for the boot device, which is set just before. */
const permitLifeMs = 250;

/** Throws unless an uncached read shows that the command is still wanted. */
type Permit = () => Promise<unknown>;

function lasting(permit: Permit): Permit {
  let grantedAt = -Infinity;
  return async () => {
    if (performance.now() - grantedAt < permitLifeMs) return;
    await permit();
    grantedAt = performance.now();
  };
}

/** The command that says what the machine boots at its next start, and only then. */
export type BootOnce = (bmc: Bmc) => Promise<void>;

export interface Order {
  permit: Permit;
  boot?: BootOnce;
  /** The boot was set a moment ago, so only a repeat of the command sets it again. */
  bootIsSet?: boolean;
}

/** A BMC for the length of one visit, taken at its word for nothing. */
export class PowerSwitch {
  /** Undefined if the latest reading failed. */
  lastRead: PowerReading | undefined;
  readonly #connection: Connection;
  readonly #signal: AbortSignal;

  constructor(connection: Connection, signal: AbortSignal) {
    this.#connection = connection;
    this.#signal = signal;
  }

  async read(): Promise<PowerReading> {
    this.lastRead = undefined;
    const reading = (this.lastRead = await this.#vote());
    if (reading === "changing") this.#connection.changingSince ??= performance.now();
    else this.#connection.changingSince = undefined;
    return reading;
  }

  /** The latest reading. If the power was still changing, the visit ends here and is made again shortly. */
  settled(): Power {
    if (this.lastRead === "on" || this.lastRead === "off") return this.lastRead;
    this.#giveUpIfStuck();
    throw new NotYet(1000);
  }

  inspect(): Promise<BmcInventory> {
    return this.#retry(() => this.#connection.bmc.inspect());
  }

  /** The one way to change anything on the BMC. */
  command(permit: Permit, send: (bmc: Bmc) => Promise<void>): Promise<void> {
    return this.#retry(async () => {
      await permit();
      checkDeadlines();
      this.#signal.throwIfAborted();
      await send(this.#connection.bmc);
    });
  }

  /** Resolves once the power has been read back as `to`. */
  async turn(to: Power, { permit, boot, bootIsSet = false }: Order): Promise<void> {
    for (const [attempt, waitMs] of patienceMs.entries()) {
      // A power cut can lose data, so it never shares a read with another command.
      const check = to === "on" ? lasting(permit) : permit;
      // A BMC forgets the boot device after a minute without a start.
      if (boot && (attempt > 0 || !bootIsSet)) await this.command(check, boot);
      await this.command(check, (bmc) => bmc.setPower(to));
      this.#connection.changingSince = undefined;
      if (await this.#reaches(to, waitMs)) return;
    }
    throw new PowerFault(
      "PowerUnchanged",
      `The BMC accepted "power ${to}" ${patienceMs.length} times, but the machine did not follow. ` +
        `Check its power supplies and the BMC's event log, or reset the BMC.`,
    );
  }

  async #vote(): Promise<PowerReading> {
    const { bmc, lead } = this.#connection;
    let balance = 0;
    for (let readings = 0; readings < mostReadings; readings++) {
      const reading = await this.#retry(() => bmc.power());
      if (reading === "changing") return reading;
      balance += reading === "on" ? 1 : -1;
      if (Math.abs(balance) === lead) return balance > 0 ? "on" : "off";
    }
    throw new BmcError("BadResponse", "The BMC's power readings contradict each other. If this lasts, reset it.");
  }

  /** A machine that is on its way has heard the command, so it gets more time and no second one. */
  async #reaches(wanted: Power, withinMs: number): Promise<boolean> {
    const deadline = performance.now() + withinMs;
    for (let pauseMs = 125; (await this.read()) !== wanted; pauseMs = Math.min(2 * pauseMs, 1000)) {
      if (this.lastRead === "changing") this.#giveUpIfStuck();
      else if (performance.now() >= deadline) return false;
      await sleep(pauseMs, undefined, { signal: this.#signal });
    }
    return true;
  }

  #giveUpIfStuck(): void {
    if (performance.now() - (this.#connection.changingSince ?? Infinity) < longestChangeMs) return;
    throw new PowerFault(
      "PowerChanging",
      "The BMC has said for over a minute that the power is still changing. Look at the machine's console, or reset the BMC.",
    );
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
