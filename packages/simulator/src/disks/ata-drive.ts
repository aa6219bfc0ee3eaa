import type { AtaCommand, AtaPort } from "@ingot/agent-core";
import { waitWhile } from "../waiting.ts";
import type { Medium } from "./medium.ts";

const [IDENTIFY, SET_PASSWORD, UNLOCK, ERASE_PREPARE, ERASE_UNIT, DISABLE_PASSWORD] = [
  0xec, 0xf1, 0xf2, 0xf3, 0xf4, 0xf6,
];

export interface AtaOptions {
  /** It has the enhanced erase too. The default is true. */
  enhancedErase?: boolean;
  /** Somebody has set this password, so it starts locked. */
  ataPassword?: string;
}

/** A SATA drive's security states. A password outlives the power, and then locks the drive. */
export class AtaDrive {
  password: string | undefined;
  readonly #medium: Medium;
  readonly #enhanced: boolean;
  /** The power under which the password was last given. */
  #unlockedFor: AbortSignal | undefined;
  #previous: number | undefined;

  constructor(medium: Medium, { enhancedErase = true, ataPassword }: AtaOptions) {
    this.#medium = medium;
    this.#enhanced = enhancedErase;
    this.password = ataPassword;
  }

  /** Why it refuses reads and writes, if it does. */
  get obstacle(): string | undefined {
    return this.password !== undefined && this.#unlockedFor?.aborted !== false ? "locked" : undefined;
  }

  open(power: AbortSignal): AtaPort {
    return { send: (command) => this.#answer(command, power), [Symbol.asyncDispose]: () => Promise.resolve() };
  }

  #identify(): Buffer {
    const { secureErase } = this.#medium;
    const page = Buffer.alloc(512);
    if (secureErase === "unsupported") return page;
    const bits = [true, this.password !== undefined, !!this.obstacle, secureErase === "frozen", false, this.#enhanced];
    page.writeUInt16LE(
      bits.reduce((word, isSet, bit) => word | (Number(isSet) << bit), 0),
      2 * 128,
    );
    // Either erase takes two minutes, it says.
    for (const word of [89, 90]) page.writeUInt16LE(1, 2 * word);
    return page;
  }

  async #answer({ command, data }: AtaCommand, power: AbortSignal): Promise<Buffer> {
    power.throwIfAborted();
    const isPrepared = this.#previous === ERASE_PREPARE;
    this.#previous = command;
    if (command === IDENTIFY) return this.#identify();

    const abortUnless = (condition: boolean): void => {
      if (!condition) throw new Error("the drive aborted the command");
    };
    abortUnless(!["unsupported", "frozen"].includes(this.#medium.secureErase));
    const sector = data === undefined || data === "read" ? Buffer.alloc(512) : Buffer.from(data);
    const given = sector.toString("latin1", 2, 34).replace(/\0+$/, "");
    const [isMaster, isEnhanced] = [(sector.readUInt8(0) & 1) !== 0, (sector.readUInt8(0) & 2) !== 0];
    const isRight = !isMaster && given === this.password;

    if (command === SET_PASSWORD) {
      abortUnless(!this.obstacle && !isMaster);
      [this.password, this.#unlockedFor] = [given, power];
    } else if (command === UNLOCK) {
      abortUnless(isRight);
      this.#unlockedFor = power;
    } else if (command === DISABLE_PASSWORD) {
      abortUnless(isRight && !this.obstacle);
      this.password = undefined;
    } else if (command === ERASE_UNIT) {
      abortUnless(isRight && isPrepared && (this.#enhanced || !isEnhanced));
      await waitWhile(() => this.#medium.isStalled, power);
      abortUnless(this.#medium.secureErase !== "failing");
      await this.#medium.erase(isEnhanced ? "enhanced erase" : "erase", isEnhanced ? "noise" : "zeros");
      this.password = undefined;
    } else abortUnless(command === ERASE_PREPARE);
    return sector;
  }
}
