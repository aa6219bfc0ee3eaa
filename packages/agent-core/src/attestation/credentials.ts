import { createPrivateKey, type KeyObject } from "node:crypto";
import { Attester, readEndorsementKey, type TpmPort } from "@ingot/tpm";
import type { Host } from "../host.ts";
import { messageOf } from "../text.ts";
import { type Timing, within } from "../timing.ts";

/** What the machine can prove itself with. What is missing or broken is left out, and agent-api says if it matters. */
export class Credentials {
  readonly #host: Host;
  readonly #timing: Timing;
  readonly #log: (message: string) => void;
  #port: Promise<TpmPort | undefined> | undefined;
  #endorsementKey: Promise<Uint8Array | undefined> | undefined;
  #attester: Attester | undefined;

  constructor(host: Host, timing: Timing, log: (message: string) => void) {
    this.#host = host;
    this.#timing = timing;
    this.#log = log;
  }

  endorsementKey(): Promise<Uint8Array | undefined> {
    return (this.#endorsementKey ??= this.#withTpm(readEndorsementKey));
  }

  async attester(): Promise<Attester | undefined> {
    return (this.#attester ??= await this.#withTpm((port) => Attester.open(port)));
  }

  /** Looked for each time, since someone may have plugged it in. */
  async machineKey(): Promise<KeyObject | undefined> {
    try {
      const pem = await this.#host.machineKey?.();
      return pem === undefined ? undefined : createPrivateKey(pem);
    } catch (error) {
      this.#log(
        `The machine key cannot be used. It must be a private key in PEM, with no passphrase: ${messageOf(error)}`,
      );
      return undefined;
    }
  }

  async #withTpm<T>(use: (port: TpmPort) => Promise<T>): Promise<T | undefined> {
    try {
      const port = await (this.#port ??= this.#host.tpm?.());
      return port && (await use((command) => within(port(command), this.#timing.tpmMs)));
    } catch (error) {
      this.#log(`The TPM cannot be used: ${messageOf(error)}`);
      return undefined;
    }
  }
}
